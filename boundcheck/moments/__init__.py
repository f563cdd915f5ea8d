"""Exact forms of probabilities and expectations, as rewriting of terms that evaluators and proofs share."""
