"""The print kit: a true-size PDF of tags, and how to mount them."""
