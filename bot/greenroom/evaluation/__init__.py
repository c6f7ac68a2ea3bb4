"""Measuring the judgement against labels and past verdicts."""
