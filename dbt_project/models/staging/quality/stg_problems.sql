{{ stack('problems', ['file', 'event', 'identity', 'result', 'pregame', 'judgment', 'tracking', 'link']) }}
