"""The former name of the table of findings."""

from .codes import Code

Fault = Code
