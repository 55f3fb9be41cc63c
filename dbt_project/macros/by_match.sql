{#
    For a large table in which a match's rows rest on that match alone. A build replaces only the rows of the
    matches that changed, so the model must select just those, with `where changed()`.
#}
{% macro by_match() %}
    {{ config(
        materialized='incremental',
        incremental_strategy='append',
        pre_hook='{% if is_incremental() %}delete from {{ this }} where {{ changed() }}{% endif %}',
    ) }}
{% endmacro %}


{#
    Whether a match is new, corrected or gone since the last snapshot, in the stored tables that this model reads.
    Every match is, outside `footy build` and for a club's own models, which are made whole.
#}
{% macro changed(match_id='match_id') -%}
    {%- if target.name == 'publish' and model.package_name == 'footy' -%}
        is_changed('{{ model.name }}', {{ match_id }})
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}
