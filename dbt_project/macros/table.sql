{#
    Every build starts from an empty file that nobody else sees. So a table needs none of the backups and
    renames of dbt's usual way, which take longer than most of our queries.
#}
{% materialization table, adapter='duckdb' %}
    {% set relation = this.incorporate(type='table') %}
    {% if pre_hooks %}{{ run_hooks(pre_hooks) }}{% endif %}
    {% call statement('main') %}
        create or replace table {{ relation }} as (
            {{ compiled_code }}
        );
        comment on table {{ relation }} is {{ sql_text(model.description) }};
        {% for name, column in model.columns.items() -%}
        comment on column {{ relation }}."{{ name }}" is {{ sql_text(column.description) }};
        {% endfor %}
    {% endcall %}
    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{% macro sql_text(text) %}'{{ text | trim | replace("'", "''") }}'{% endmacro %}
