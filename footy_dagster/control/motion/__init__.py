"""From a match as it was read to tracks with velocities, possession and dead balls."""
