"""HashLife: long jumps, by remembering what became of each square."""
