"""The camera's side of a projector: aligning it, and seeing past its light."""
