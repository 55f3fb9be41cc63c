{{ ratings('player', 'action_type') }}
