{# The stored tables named <subject>_<suffix>, one under the other. #}
{% macro stack(suffix, subjects) %}
    {%- for subject in subjects %}
    select * from {{ source('built', subject ~ '_' ~ suffix) }}
    {% if not loop.last %}union all{% endif %}
    {%- endfor %}
{% endmacro %}
