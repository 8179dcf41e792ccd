"""HashLife and StreamLife: long jumps, by remembering what became of each square."""
