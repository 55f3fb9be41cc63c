{{ ratings('team', 'action_type') }}
