"""The experiments of Agrawal and Srikant (VLDB 1994), run again: `make paper`."""
