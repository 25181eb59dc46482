"""The solid, its loads and its pivots, when they turn far."""
