{# The match clock, which starts each period at 0, 45, 90 or 105 minutes. #}
{% macro match_minute(period, seconds) -%}
    ([0, 45, 90, 105][{{ period }}] + {{ seconds }} / 60)::float
{%- endmacro %}
