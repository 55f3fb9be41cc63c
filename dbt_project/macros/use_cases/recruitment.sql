{# Who to sign. #}
{% macro recruitment() %}

{% call table_macro('position_averages', [], 'One row for each position and band: contribution per 90 over all the minutes played there.') %}
select position, pressure_band, weighted_avg(contribution_p90, minutes) as position_p90
from player_ratings_in({{ cut() }})
join {{ ref('players') }} using (player_id)
where minutes > 0
group by all
{% endcall %}

{% call table_macro('role_averages', [], 'One row for each role and band: contribution per 90 over all the minutes played there, in all and in open play.') %}
select
    role, pressure_band,
    weighted_avg(contribution_p90, minutes) as role_p90,
    weighted_avg(open_play_p90, minutes) as role_open_play_p90
from player_ratings_in({{ cut() }})
join {{ ref('players') }} using (player_id)
where minutes > 0
group by all
{% endcall %}

{% call table_macro('player_styles', [], "One row for each player and type of action in open play: how often he makes it and what it contributes, per 90, with his providers' habits taken out.") %}
with played as (
    select player_id, coalesce(role, '') as role, {{ provider() }} as provider, sum(minutes) / 90 as nineties
    from {{ ref('appearances') }}
    semi join team_matches({{ cut() }}) using (match_id, team_id)
    join {{ ref('players') }} using (player_id)
    group by all
),

habits as ({{ provider_habits() }}),

expected as (
    select
        player_id, action_type,
        weighted_avg(volume_factor, nineties) as volume_factor,
        weighted_avg(value_offset, nineties) as value_offset,
        any_value(role_actions_p90) as role_actions_p90
    from played
    join habits using (provider, role)
    group by all
)

select
    player_id, action_type,
    -- Where a provider does not record a type, its players count as typical of their role.
    case when volume_factor < 0.1 then role_actions_p90 else coalesce(rated.actions_p90, 0) / volume_factor end
        as actions_p90,
    coalesce(rated.contribution_p90, 0) - value_offset as contribution_p90
from expected
left join (from player_action_ratings_in({{ cut() }}) where pressure_band = 'all') as rated using (player_id, action_type)
{% endcall %}

{% call table_macro('replacements', ['who', 'max_age := null', 'plays_as := null', 'plays_in := null'], 'One row for each player with enough minutes in his role, or in the role or position `plays_as`, most like this one first. Likeness is 100 for the same style, 50 for two such players picked at random, and never below 0.') %}
with subject as (
    select * from {{ ref('players') }} where player_id = {{ given_player() }}
),

pool as materialized (
    select profiles.*, profiles.player_id = subject.player_id as is_subject
    from player_profiles({{ cut() }}) as profiles, subject
    where profiles.player_id = subject.player_id
        or (
            minutes >= (select minutes from {{ ref('minutes_needed') }})
            and (profiles.role is not distinct from 'goalkeeper') = (subject.role is not distinct from 'goalkeeper')
            and case
                when plays_as is null then profiles.role is not distinct from subject.role
                else plays_as in (profiles.role, profiles.position)
            end
        )
),

traits as (
    select
        player_id,
        is_subject,
        action_type,
        unnest(['volume', 'value']) as trait,
        unnest([sqrt(actions_p90), contribution_p90]) as amount
    from pool
    join player_styles({{ cut() }}) using (player_id)
),

gaps as (
    select
        player_id,
        trait,
        (amount - max(amount) filter (is_subject) over same) ** 2 as gap,
        2 * var_samp(amount) over same as usual_gap
    from traits
    window same as (partition by action_type, trait)
),

distances as (
    select player_id, sum(gap) / nullif(sum(usual_gap), 0) as distance from gaps group by player_id, trait
)

select
    player_id, player, position, role, age, team, league, pool.minutes,
    100 * 0.5 ** distance as likeness,
    open_play_p90, open_play_p90_se,
    estimates.* exclude (player_id)
from (select player_id, avg(distance) as distance from distances group by player_id)
join pool using (player_id)
left join (
    select player_id, open_play_p90, open_play_p90_se from player_ratings_in({{ cut() }}) where pressure_band = 'all'
) using (player_id)
left join {{ estimates() }} as estimates using (player_id)
where not is_subject
    and distance is not null
    and (max_age is null or age <= max_age)
    and (plays_in is null or league = {{ given_competition('plays_in') }})
order by likeness desc, player_id
{% endcall %}

{% call table_macro('young_players', ['max_age := 21', 'plays_as := null', 'plays_in := null'], 'One row for each young player with enough minutes and each band, with his percentiles among such players of all ages in his role. Those who add most beyond their role in open play come first. A band in which he has too few minutes has no percentiles.') %}
with groups as (
    select
        player_id,
        pressure_band,
        {%- for group, name in [('defensive', 'defence'), ('offensive', 'attack'), ('passes', 'passing')] %}
        coalesce(max(contribution_p90) filter (action_group = '{{ group }}'), 0) as {{ name }}_p90,
        {%- endfor %}
    from player_group_ratings_in({{ cut() }})
    group by all
),

regulars as (
    select
        player_id, profiles.player, position, role, age, team, league, pressure_band, rated.minutes,
        contribution_p90, contribution_p90_se, open_play_p90, open_play_p90_se, defence_p90, attack_p90, passing_p90,
        pressure_band not in ('low', 'high') or rated.minutes + 1e-6 >= needed.band_minutes as eligible
    from player_ratings_in({{ cut() }}) as rated
    join player_profiles({{ cut() }}) as profiles using (player_id)
    left join groups using (player_id, pressure_band)
    cross join {{ ref('minutes_needed') }} as needed
    where profiles.minutes + 1e-6 >= needed.minutes
),

ranked as (
    select
        * exclude (defence_p90, attack_p90, passing_p90, eligible, role_p90),
        -- A hot half-season counts for less than a whole one.
        (open_play_p90 - role_open_play_p90) * minutes / (minutes + 900) as above_role_p90,
        {%- for name in ['open_play', 'contribution', 'defence', 'attack', 'passing'] %}
        {{ percentile(name ~ '_p90', 'role, pressure_band, eligible') }} as {{ name }}_percentile,
        {%- endfor %}
    from regulars
    left join role_averages({{ cut() }}) using (role, pressure_band)
)

select * from ranked
where age <= max_age
    and (plays_as is null or plays_as in (role, position))
    and (plays_in is null or league = {{ given_competition('plays_in') }})
order by
    max(above_role_p90) filter (pressure_band = 'all') over (partition by player_id) desc nulls last,
    player_id,
    pressure_band
{% endcall %}

{% call table_macro('signings', ['who', 'targets := null'], "One row for each signing and band: his ratings in other clubs' league matches before his first for this one, beside the averages of his position and his role. A list of targets stands in for the signings.") %}
with arrivals as (
    select player_id, min(kickoff) as first_match
    from {{ ref('appearances') }}
    join {{ ref('matches') }} using (match_id)
    where team_id = {{ given_team() }}
    group by player_id
),

earlier as materialized (
    select match_id, player_id, team_id, kickoff
    from {{ ref('appearances') }}
    join team_matches({{ cut() }}) using (match_id, team_id)
    left join arrivals using (player_id)
    where is_cup is not true
        and team_id != {{ given_team() }}
        and kickoff < coalesce(first_match, 'infinity')
        and case when targets is null then first_match is not null else player_id in (
            select {{ given_player('target') }} from unnest(targets::varchar[]) as listed (target)
        ) end
        -- Nobody signs for his country.
        and (targets is not null or {{ given_team() }} in (select team_id from team_matches() where is_cup is not true))
),

clubs as (
    select player_id, arg_max(team, kickoff) as former_club
    from earlier
    join {{ ref('teams') }} using (team_id)
    group by player_id
)

select
    player_id, rated.player, position, role, former_club, pressure_band, minutes,
    contribution_p90, contribution_p90_se, position_p90, open_play_p90, open_play_p90_se, role_open_play_p90
from ({{ ratings('player', only='(match_id, player_id) in (select (match_id, player_id) from earlier)') }}) as rated
join clubs using (player_id)
join {{ ref('players') }} using (player_id)
left join position_averages({{ cut() }}) using (position, pressure_band)
left join role_averages({{ cut() }}) using (role, pressure_band)
order by max(minutes) over (partition by player_id) desc, player_id, pressure_band
{% endcall %}

{% endmacro %}


{# The forecast under high pressure, beside the raw figure that it improves on. #}
{% macro estimates() -%}
    (
        select
            player_id, expected_high_p90, effect, effect_low, effect_high, verdict,
            contribution_p90 as high_p90, contribution_p90_se as high_p90_se,
            expected_high_low, expected_high_high, ruled_out_below, ruled_out_above
        from {{ ref('player_under_pressure') }}
        join {{ ref('player_ratings') }} using (player_id)
        where pressure_band = 'high'
    )
{%- endmacro %}


{# Of a match's events. The ids of plain tables are the user's own, so together they count as one provider's. #}
{% macro provider() -%}
    regexp_extract(match_id, '^(impect|metrica|opta|sportec|statsbomb|statsperform|wyscout)-', 1)
{%- endmacro %}


{#
    How each provider's records of a role differ from the home's, for each type of action in open play: a factor on
    how often it is made, and an offset to what it contributes per 90. A role's own figures count for more as its
    minutes grow, and until then the provider's over all roles stand in, so that one club's winger is not his own norm.
#}
{% macro provider_habits(prior_nineties=100) -%}
    with played as (
        select {{ provider() }} as provider, coalesce(role, '') as role, sum(minutes) / 90 as nineties
        from {{ ref('appearances') }}
        join {{ ref('players') }} using (player_id)
        where minutes > 0
        group by all
    ),

    made as (
        select
            {{ provider() }} as provider, coalesce(role, '') as role, action_type,
            sum(actions) as actions, sum(contribution) as contribution
        from {{ ref('match_action_totals') }}
        join {{ ref('players') }} using (player_id)
        where not regexp_matches(action_type, 'corner|freekick|penalty|throw_in|goalkick')
        group by all
    ),

    cells as (
        select
            provider, role, action_type, nineties,
            coalesce(actions, 0) as made_actions,
            sum(made_actions) over in_role / sum(nineties) over in_role as role_actions_p90,
            coalesce(contribution, 0) - nineties * sum(coalesce(contribution, 0)) over in_role / sum(nineties) over in_role
                as surplus
        from played
        cross join (select distinct action_type from made)
        left join made using (provider, role, action_type)
        window in_role as (partition by role, action_type)
    )

    select
        provider, role, action_type, role_actions_p90,
        coalesce((
            made_actions / nullif(role_actions_p90, 0)
            + {{ prior_nineties }} * sum(made_actions) over own / nullif(sum(nineties * role_actions_p90) over own, 0)
        ) / (nineties + {{ prior_nineties }}), 1) as volume_factor,
        (surplus + {{ prior_nineties }} * sum(surplus) over own / sum(nineties) over own)
            / (nineties + {{ prior_nineties }}) as value_offset
    from cells
    window own as (partition by provider, action_type)
{%- endmacro %}
