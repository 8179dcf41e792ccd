"""The behaviour of panels. One is open at a time; view/chrome draws it."""
