{#
    The ratings of each player or team in each band, written once for every table that shows them.

    subject   'player' or 'team'
    split     none, 'action_type' or 'action_group'
    only      a condition on match_id and team_id that picks the matches to count
#}
{% macro ratings(subject, split=none, only='true') %}
{%- set id = subject ~ '_id' -%}
{%- set parts = [split] if split else [] -%}
{%- set keys = ([id, 'pressure_band'] + parts) | join(', ') -%}
{%- set peers = (['pressure_band', 'eligible'] + parts) | join(', ') -%}

with match_minutes as (
    select match_id, {{ id }}, pressure_band, minutes
    from {{ ref(subject ~ '_band_minutes') }}
    where {{ only }}
),

band_minutes as (
    select
        {{ id }},
        pressure_band,
        coalesce({{ exact_sum('minutes') }}, 0) as minutes,
        count(*) filter (minutes > 0) as matches,
        {{ exact_sum('minutes * minutes', bits=28) }} as minutes_squared
    from (select distinct {{ id }} from match_minutes)
    cross join (select unnest(['low', 'normal', 'high', 'all']) as pressure_band)
    left join match_minutes using ({{ id }}, pressure_band)
    group by all
),

eligibility as (
    select
        {{ id }},
        -- Sums of floats can fall a hair short of a limit that they meet.
        bool_and(band_minutes.minutes + 1e-6 >= case pressure_band
            when 'all' then needed.minutes when 'normal' then 0 else needed.band_minutes
        end) as eligible
    from band_minutes
    cross join {{ ref('minutes_needed') }} as needed
    group by all
),

match_totals as (
    select
        match_id,
        {{ id }},
        {% for part in parts %}{{ part }},{% endfor %}
        coalesce(pressure_band, 'all') as pressure_band,
        -- A sum of integers would be 128 bits wide, and slow.
        sum(actions::double) as actions,
        sum(decisions::double) as decisions,
        -- The totals are whole multiples of exact_sum's step, so they add up exactly too.
        sum(contribution) as contribution,
        sum(open_play) as open_play,
        sum(decision) as decision,
        sum(execution) as execution,
        sum(execution_variance) as execution_variance
    from (select *, {{ action_group('action_type') }} as action_group from {{ ref('match_action_totals') }})
    group by match_id, {{ id }}, {% for part in parts %}{{ part }}, {% endfor %}rollup (pressure_band)
),

totals as (
    select
        {{ keys }},
        count(*) as active_matches,
        sum(actions) as actions,
        sum(actions * actions) as actions_squared,
        {{ exact_sum('actions * minutes', bits=26) }} as actions_product,
        count(*) filter (decisions > 0) as deciding_matches,
        sum(decisions) as decisions,
        sum(decisions * decisions) as decisions_squared,
        sum(execution_variance) as execution_variance,
        {%- for rating, per in [('contribution', 'minutes'), ('open_play', 'minutes'), ('decision', 'decisions'), ('execution', 'actions')] %}
        sum({{ rating }}) as {{ rating }},
        {{ exact_sum(rating ~ ' * ' ~ rating, bits=32 if rating == 'execution' else 40) }} as {{ rating }}_squared,
        {{ exact_sum(rating ~ ' * ' ~ per, bits=28 if rating == 'execution' else 34) }} as {{ rating }}_product,
        {%- endfor %}
    from match_totals
    -- Actions count only in matches whose minutes are known.
    join match_minutes using (match_id, {{ id }}, pressure_band)
    group by all
),

rated as (
    select
        {{ keys }},
        minutes,
        matches::integer as matches,
        eligible,
        coalesce(actions, 0)::integer as actions,
        90 * coalesce(actions, 0) / nullif(minutes, 0) as actions_p90,
        90 * {{ ratio_error('actions', 'minutes', 'matches') }} as actions_p90_se,
        90 * coalesce(contribution, 0) / nullif(minutes, 0) as contribution_p90,
        90 * {{ ratio_error('contribution', 'minutes', 'matches') }} as contribution_p90_se,
        {%- if not split %}
        90 * coalesce(open_play, 0) / nullif(minutes, 0) as open_play_p90,
        90 * {{ ratio_error('open_play', 'minutes', 'matches') }} as open_play_p90_se,
        {%- endif %}
        decision / nullif(decisions, 0) as decision_avg,
        {{ ratio_error('decision', 'decisions', 'deciding_matches') }} as decision_avg_se,
        execution / nullif(actions, 0) as execution_avg,
        -- Ten shots that all miss vary little from match to match, and are no surer for it.
        greatest({{ ratio_error('execution', 'actions', 'active_matches') }}, sqrt(execution_variance) / actions)
            as execution_avg_se
    from band_minutes
    join eligibility using ({{ id }})
    {%- if split %}
    -- What someone does in one band and never in another is a zero there.
    join (select distinct {{ id }}, {{ split }} from totals where {{ split }} is not null) using ({{ id }})
    {%- endif %}
    left join totals using ({{ keys }})
)

select
    {{ id }},
    {{ subject }},
    -- Execution is never averaged across types.
    rated.* exclude ({{ id }} {%- if split != 'action_type' %}, execution_avg, execution_avg_se{% endif %}) replace (
        -- A count of none or one says little, however alike the matches were.
        case when rated.matches > 1 then greatest(actions_p90_se, 90 * sqrt(actions + 2) / minutes) end as actions_p90_se,
        {%- for rating in (['contribution'] if split else ['contribution', 'open_play']) %}
        {{ steadied_error(rating ~ '_p90_se', 'rated.matches', ['pressure_band'] + parts + (['role'] if subject == 'player' else [])) }}
            as {{ rating }}_p90_se {{- ',' if not loop.last }}
        {%- endfor %}
    ),
    {{ percentile('contribution_p90', peers) }} as contribution_percentile,
    {%- if subject == 'player' %}
    {{ percentile('contribution_p90', peers ~ ', role') }} as role_percentile,
    {%- endif %}
    {%- if split == 'action_type' %}
    {{ percentile('execution_avg', peers ~ (', role' if subject == 'player' else '')) }} as execution_percentile,
    {%- endif %}
from rated
left join {{ ref(subject ~ 's') }} using ({{ id }})
order by {{ keys }}
{% endmacro %}


{# The standard error of sum(top) / sum(bottom), taking whole matches as the independent cases. #}
{% macro ratio_error(top, bottom, cases) -%}
    {%- set ratio = '(' ~ top ~ ' / nullif(' ~ bottom ~ ', 0))' -%}
    case when {{ cases }} > 1 and {{ top }} is not null then sqrt(
        greatest(0, {{ top }}_squared - 2 * {{ ratio }} * {{ top }}_product + {{ ratio }} ** 2 * {{ bottom }}_squared)
        * {{ cases }} / ({{ cases }} - 1)
    ) / {{ bottom }} end
{%- endmacro %}


{#
    A few matches may hold no goal and no penalty given away, and then differ too little. So the variance is blended
    with that of the peers, which counts as `prior_minutes`, wherever that widens the interval.
#}
{% macro steadied_error(error, matches, peers, prior_minutes=900) -%}
    {%- set own = 'coalesce(' ~ error ~ ', 0) ** 2 * minutes' -%}
    {%- set over = 'filter (' ~ matches ~ ' > 1) over (partition by ' ~ peers | join(', ') ~ ')' -%}
    {#- Whole numbers add up the same in any order. -#}
    {%- set usual = 'sum((' ~ own ~ ' * minutes * 1e6)::bigint) ' ~ over ~ ' / sum((minutes * 1e6)::bigint) ' ~ over -%}
    case when {{ matches }} > 1 then greatest(
        {{ error }}, sqrt(({{ own }} + {{ prior_minutes }} / minutes * {{ usual }}) / (minutes + {{ prior_minutes }}))
    ) end
{%- endmacro %}


{# 0 for the worst eligible peer and 100 for the best. Equals share the middle of their places. #}
{% macro percentile(column, peers) -%}
    {#- One order serves all three windows, so the rows are sorted once. -#}
    {%- set sorted = 'partition by ' ~ peers ~ ', ' ~ column ~ ' is null order by ' ~ column -%}
    {%- set others = 'count(*) over (' ~ sorted ~ ' rows between unbounded preceding and unbounded following) - 1' -%}
    case when eligible and {{ column }} is not null then
        coalesce(50 * (rank() over ({{ sorted }}) + count(*) over ({{ sorted }}) - 2) / nullif({{ others }}, 0), 50)
    end
{%- endmacro %}


{% macro action_group(action_type) -%}
    case
        when {{ action_type }} in ('interception', 'tackle', 'clearance', 'foul') then 'defensive'
        when {{ action_type }} in ('cross', 'shot', 'shot_penalty', 'shot_freekick', 'dribble', 'take_on')
            then 'offensive'
        when {{ action_type }} = 'pass' then 'passes'
    end
{%- endmacro %}
