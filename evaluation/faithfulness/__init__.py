"""Whether a rewrite says only what its source says, and if not, why not."""

from evaluation.faithfulness.check import FaithfulnessCheck
from evaluation.faithfulness.judgement import Fault, Judgement, SentenceJudgement

__all__ = ["FaithfulnessCheck", "Fault", "Judgement", "SentenceJudgement"]
