"""The five debiasing baselines that Nguyen and Nguyen 2024 compare with."""
