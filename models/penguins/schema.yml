version: 2

models:
  - name: stg_penguins
    description: One row per penguin, with about a quarter held out. Missing cells stay NULL.
    columns:
      - name: penguin_id
        data_tests: [unique, not_null]
      - name: is_held_out
        description: Decided by a hash of the id, so the split is the same on every run and warehouse.

  - name: penguins_training
    description: The penguins that the model learns from.

  - name: penguins_holdout
    description: The penguins that the model never sees in training.

  - name: penguin_model
    description: The candidate. Species from two categories and four measurements.

  - name: penguin_versions
    description: Each candidate so far, with its metrics and why it was promoted or rejected.

  - name: penguin_registry
    description: >
      The versions of the model. A candidate that is inaccurate, or worse than the serving version, is rejected:
      a test warns, and the predictions stay as they were.
    data_tests:
      - sqlbayes.valid_model
      - sqlbayes.candidate_promoted:
          name: penguin_model_was_promoted
          config: {severity: warn}
      - sqlbayes.max_metric:
          name: penguin_model_has_low_log_loss
          arguments:
            source: ref('penguins_holdout')
            metric: log_loss
            value: 0.3
      - sqlbayes.max_drift:
          name: penguin_holdout_has_not_drifted
          arguments:
            source: ref('penguins_holdout')

  - name: penguin_priors
    description: Each species' share of the training rows.

  - name: penguin_category_probabilities
    description: P(island | species) and P(sex | species), smoothed.

  - name: penguin_gaussians
    description: The mean and variance of each measurement in each species.

  - name: penguin_feature_importance
    description: How much each feature says about the species, as mutual information in nats.

  - name: penguin_predictions
    description: One prediction for each held-out penguin, beside its true species.
    columns:
      - name: penguin_id
        data_tests: [unique, not_null]
      - name: predicted_class
        description: The most probable species.
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [Adelie, Chinstrap, Gentoo]
      - name: probability
        description: The probability of the predicted species.
      - name: unseen_features
        description: How many of the row's values training never saw.

  - name: penguin_evaluation
    description: One row of metrics on the held-out penguins, beside those of predicting the priors.

  - name: penguin_confusion_matrix
    description: Held-out penguins counted by true and predicted species.

  - name: penguin_explanations
    description: What each feature adds to the log odds of the predicted species over the runner-up.
