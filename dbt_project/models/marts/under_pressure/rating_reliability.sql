{#- Like the halves, it holds until the next refit. -#}
{{ config(meta={'redone_with': ['match_halves', 'half_estimates']}) }}

{%- set rating = 'subject, rating, pressure_band, detail, pressure_kind' -%}

with pairs as (
    select
        {{ rating }},
        max(value) filter (half = 0) as first_half,
        max(value) filter (half = 1) as second_half,
        avg(1 / minutes) as noise
    from {{ ref('half_ratings') }}
    where minutes >= if(pressure_band = 'all', 450, 90)
    group by {{ rating }}, id
    having count(*) = 2
),

correlations as (
    select
        {{ rating }},
        count(*)::integer as compared,
        -- Noise goes with one over the minutes, so this is their harmonic mean.
        1 / avg(noise) as half_minutes,
        nullif(corr(first_half, second_half), 'nan') as correlation,
        tanh(1.645 / sqrt(greatest(count(*) - 3, 1))) as margin
    from pairs
    group by all
    having count(*) >= 10
),

intervals as (
    -- Fisher's interval, by the rule for the tanh of a sum.
    select
        *,
        (correlation - margin) / (1 - correlation * margin) as correlation_low,
        (correlation + margin) / (1 + correlation * margin) as correlation_high
    from correlations
)

select
    {{ rating }},
    compared,
    round(half_minutes) as half_minutes,
    round(correlation, 4) as split_half_correlation,
    round(correlation_low, 4) as correlation_low,
    round(correlation_high, 4) as correlation_high,
    -- Spearman and Brown's formula, solved for a reliability of a half.
    round(if(correlation_low > 0, half_minutes * (1 - correlation) / correlation, null)) as minutes_for_half_signal
from intervals
order by {{ rating }}
