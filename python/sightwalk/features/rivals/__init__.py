"""The seven shape descriptors that Ribas and Bruno compare their walks with."""
