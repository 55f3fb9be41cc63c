{#
    DuckDB table macros: queries with arguments, kept in the warehouse. They cost a build next to nothing.

    Each takes the five arguments of a cut after its own. An argument hides a column of the same name,
    so `season` and `competition` are always written with their table. DuckDB before 2.0 cannot read back a stored
    `if()`, so the bodies use `case`.
#}
{% macro table_macro(name, arguments, description) %}
{#- With the database's name in it, a macro would fail in a renamed or attached file. -#}
{%- set body = caller() | replace('"' ~ target.database ~ '"."main".', '') -%}
create or replace macro {{ name }}(
    {%- for argument in arguments %}{{ argument }}, {% endfor -%}
    {%- for part in cut_parts() %}{{ part }} := null{{ ', ' if not loop.last }}{% endfor -%}
) as table {{ body }};
comment on macro table {{ name }} is '{{ description | replace("'", "''") }}';
{% endmacro %}


{% macro cut_parts() %}{{ return(['season', 'competition', 'club', 'since', 'until']) }}{% endmacro %}


{# Hands the cut on to another table macro. #}
{% macro cut() -%}
    {% for part in cut_parts() %}{{ part }} := {{ part }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{# Standard errors to each end of a 90% interval. #}
{% macro z90() %}1.645{% endmacro %}


{# In order, as a macro is checked against those that it calls when it is made. #}
{% macro create_use_cases() %}
    {{ cuts() }}
    {{ shifts('player') }}
    {{ shifts('team') }}
    {{ standings() }}
    {{ game_states('player') }}
    {{ game_states('team') }}
    {{ recruitment() }}
    {{ coaching() }}
    {{ fatigue() }}
{% endmacro %}
