"""Sight and routes on free ground, with no grid."""
