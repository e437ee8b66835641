"""Proves templates sound: the right outcome passes, wrong ones fail, and each goal has one reading."""

from webenv.audit.auditor import audit
from webenv.audit.problem import Problem

__all__ = ["Problem", "audit"]
