"""Turns raw mail, JSON and form rows into `Mail` values. Nothing here touches the network."""
