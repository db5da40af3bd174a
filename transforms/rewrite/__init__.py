"""The pass that applies users' rewrites, after checking them."""

from warplog.transforms.rewrite.driver import has_rules, rewrite

__all__ = ["has_rules", "rewrite"]
