{#
    The id that a provider's player or team goes by. Event data is stored under these already, and tracking is not.
    The user's macros read the marts, as staging is not published.
#}
{% macro linked(kind, given, identities='stg_identities') -%}
    coalesce((
        select link.id from {{ ref(identities) }} as link where link.kind = '{{ kind }}' and link.provider_id = {{ given }}
    ), {{ given }})
{%- endmacro %}


{# A stored table with a file for each tracked match. Taken from the file's name, a filter on the id opens no other. #}
{% macro by_file(table) -%}
    (select * replace (parse_filename(filename, true) as match_id) from {{ source('built', table) }})
{%- endmacro %}


{# A stored tracking table, with the linked ids in these columns. #}
{% macro with_linked_ids(table, players=[], teams=['team_id'], match_files=false) -%}
    (
        select * replace (
            {%- for column in players + teams %}
            {{ linked('player' if column in players else 'team', 'held.' ~ column) }} as {{ column }},
            {%- endfor %}
        )
        from {{ by_file(table) if match_files else source('built', table) }} as held
    )
{%- endmacro %}


{% macro given_player(argument='who') %}{{ linked('player', argument ~ '::varchar', 'identities') }}{% endmacro %}


{% macro given_team(argument='who') %}{{ linked('team', argument ~ '::varchar', 'identities') }}{% endmacro %}


{% macro given_competition(argument) -%}
    coalesce((select goes_by from {{ ref('competition_names') }} where provider_name = {{ argument }}), {{ argument }})
{%- endmacro %}
