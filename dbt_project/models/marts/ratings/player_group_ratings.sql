{{ ratings('player', 'action_group') }}
