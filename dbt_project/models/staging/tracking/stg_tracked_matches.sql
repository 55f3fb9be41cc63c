select
    match_id,
    {{ linked('competition', 'competition') }} as competition,
    season,
    kickoff,
    home_team_id,
    away_team_id,
    home_goals,
    away_goals,
    simulated,
    provider,
    pitch_length,
    pitch_width,
    frames,
    frame_rate,
    coverage
from {{ with_linked_ids('tracked_matches', teams=['home_team_id', 'away_team_id'], match_files=true) }}
