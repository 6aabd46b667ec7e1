"""How much each input and weight matters: sweeps, rankings, maps and aiming."""
