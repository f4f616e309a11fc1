"""The summary, and a picked figure's card with its tools."""
