"""Events as SPADL actions, with the minutes played and the clock."""
