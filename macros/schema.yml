version: 2

macros:
  - name: fit
    description: >
      Trains a Naive Bayes model and returns it as one table of additive statistics. Materialize it as a
      table, or as an incremental model with `batch`.
    arguments:
      - &source
        name: source
        type: any
        description: A ref, a source, an ephemeral model, or the name of a CTE.
      - name: label
        type: column
        description: The column to predict. Rows where it is NULL don't train.
      - name: categorical
        type: list[column]
        description: Columns whose values come from a set.
      - name: gaussian
        type: list[column]
        description: Numbers that are bell-shaped within each class.
      - name: binned
        type: list[column]
        description: Numbers of any shape, cut into quantile bins.
      - name: text
        type: any
        description: Columns of free text, or a mapping of each to its own `text_options`.
      - name: counts
        type: list[column]
        description: Counts that together form one multinomial.
      - name: poisson
        type: list[column]
        description: Counts of events, each with one rate per class.
      - name: alpha
        type: float
        description: Additive smoothing, 0 or more. Default 1.
      - name: priors
        type: any
        description: "`'uniform'`, or a mapping of class to probability. Default: each class's share of the rows."
      - name: unseen
        type: string
        description: For a category that training never saw, `'skip'` (default) or `'smooth'`.
      - name: variance
        type: string
        description: "`'population'` (default) or `'sample'`."
      - name: var_smoothing
        type: float
        description: The share of a Gaussian feature's overall variance added to each class's. Default 1e-9.
      - name: bins
        type: any
        description: About how many bins a binned column gets, or a mapping of column to count. Default 32, or 64 under `auto`.
      - name: bin_edges
        type: any
        description: Edges for binned columns, in place of quantiles, or 'auto' to give special codes their own bins.
      - name: text_options
        type: dict[string, any]
        description: Any of `event_model`, `binary`, `ngrams`, `unit`, `min_count` and `stop_words`.
      - name: sample_weight
        type: optional[column]
        description: A column of frequencies. A row of weight 3 counts as three rows.
      - name: group_by
        type: list[column]
        description: Columns that split the rows into separately trained segments.
      - name: batch
        type: optional[column]
        description: A column, such as a load date, to keep statistics by.
      - name: kernel
        type: list[column]
        description: Numbers whose shape is smooth, for kernel densities.
      - name: dates
        type: list[column]
        description: Dates and timestamps, read as weekday, month and hour.
      - name: tags
        type: any
        description: List columns, or a mapping of text columns to their delimiters.
      - name: missing
        type: any
        description: "`'skip'`, `'category'` to make a missing cell evidence, or the columns to do that for."
      - name: auto
        type: bool
        description: Give every other column the kind that `suggest_features` gives it.
      - &exclude
        name: exclude
        type: list[column]
        description: Columns that must not become features.
      - name: half_life
        type: optional[float]
        description: The age, in days or in the batch's own unit, at which a batch counts half.
      - &who
        name: key
        type: any
        description: A column, or a list of them, that tells who a row is about. Rows with an equal key stay together.
      - &when
        name: time
        type: optional[column]
        description: The column that tells when a row was.

  - name: suggest_features
    description: Returns a row per column, with the kind that `auto` gives it or the reason for leaving it out.
    arguments:
      - name: source
        type: any
        description: A ref, a source or an ephemeral model.
      - name: label
        type: column
        description: The column to predict.
      - *exclude

  - name: suggest_columns
    description: >
      For programs. Returns the rows of `suggest_features` as a list of mappings, each with the delimiter of its tags
      and its warnings by topic.
    arguments:
      - name: source
        type: any
        description: A ref, a source or an ephemeral model.
      - name: label
        type: column
        description: The column to predict.
      - name: exclude
        type: any
        description: Columns to leave out.
      - name: key
        type: any
        description: The columns that say whose a row is. One key's rows count once towards a leak.

  - name: suggest_key
    description: >
      For programs. Returns a list of the columns whose values recur as ids do, and whether the rows of each are
      alike enough for it to be the key.
    arguments:
      - name: source
        type: any
        description: A ref, a source or an ephemeral model.
      - name: label
        type: column
        description: The column to predict.
      - name: features
        type: any
        description: The columns in which rows are compared. By default, those that `auto` would use.
      - name: exclude
        type: any
        description: Columns that cannot be the key.

  - name: tune
    description: >
      Returns a model table with a weight per feature, an offset per class and, for text, the best smoothing,
      all fitted on out-of-fold scores.
    arguments:
      - &model
        name: model
        type: relation
        description: A model table or a registry. Pass `version` too for another of a registry's versions.
      - name: source
        type: any
        description: The rows that the model was trained on, as a table or a view.
      - &folds
        name: folds
        type: integer
        description: How many parts the rows are split into.
      - name: sample
        type: integer
        description: About the most rows to score. Default 100,000.
      - name: key
        type: any
        description: A column, or a list of them. Rows with an equal key stay in one fold. By default the model's key.

  - name: boost
    description: >
      Returns a model table whose points are fitted by boosting, with the pairs of features that it finds. If held-out
      rows prefer the tuned model, the plain one or the priors, it returns that one.
    arguments:
      - *model
      - name: source
        type: any
        description: The rows that the model was trained on, as a table or a view.
      - name: pairs
        type: integer
        description: The most pairs of features to add. Default 30.
      - name: rounds
        type: integer
        description: The most rounds. Default 40.
      - name: sample
        type: integer
        description: About the most rows to learn from. Default 1,000,000.
      - name: key
        type: any
        description: A column, or a list of them. Rows with an equal key are held out together.
      - name: max_features
        type: integer
        description: Keeps at most this many features, pairs aside. The model reads no other column.
      - name: max_bands
        type: integer
        description: Merges a feature's bins or categories into at most this many levels of points.
      - name: positive_class
        type: any
        description: The class that `increasing` and `decreasing` are about.
      - name: increasing
        type: list[column]
        description: Binned features with which the probability of `positive_class` never falls.
      - name: decreasing
        type: list[column]
        description: Binned features with which it never rises.

  - name: override
    description: Returns a model table in which a person has set some points. It records each rule.
    arguments:
      - *model
      - name: positive_class
        type: any
        description: The class in whose log odds the points are given.
      - name: rules
        type: list[dict[string, any]]
        description: Each has a `feature` and `points`, and may have a `value`, or `from` and `to`, and a `note`.

  - name: points_table
    description: Returns a two-class model's bands for people to read, with their rows, positive rate and points.
    arguments:
      - *model
      - name: positive_class
        type: any
        description: The class in whose log odds the points are given.
      - &scale
        name: scale
        type: dict[string, float]
        description: "Credit-style points, such as `{'score': 600, 'odds': 50, 'double': 20}`."

  - name: predict
    description: >
      Returns one row per source row: the `keep` columns, `predicted_class`, `probability` and
      `unseen_features`.
    arguments:
      - *model
      - *source
      - &keep
        name: keep
        type: optional[list[column]]
        description: The source's columns to carry into the result. Default all.
      - name: probabilities
        type: any
        description: True adds a column `p_<class>` for each class. A mapping of class to name adds those classes' columns.
      - name: positive_class
        type: any
        description: Adds this class's `positive_probability` and `log_odds`.
      - &threshold
        name: threshold
        type: optional[float]
        description: Predicts `positive_class` when its probability is at least this.
      - &costs
        name: costs
        type: any
        description: "`{actual: {predicted: cost}}`. Predicts the class of least expected cost."
      - name: prefix
        type: string
        description: Goes before the names of the added columns.
      - &shape
        name: shape
        type: string
        description: "`'auto'` (default), `'wide'` or `'narrow'`. The results are the same."
      - name: reasons
        type: integer
        description: Adds this many `reason_<n>` and `contribution_<n>`, strongest first.
      - name: top
        type: integer
        description: Adds `class_<n>` and `probability_<n>` from the second class down to this one.
      - *scale

  - name: posteriors
    description: >
      Returns a row per source row and class: the `keep` columns, `class_label`, `probability`, `log_score`
      and `class_rank`.
    arguments:
      - *model
      - *source
      - *keep
      - name: top
        type: optional[integer]
        description: Keeps this many of each row's most probable classes.
      - *shape

  - name: explain
    description: >
      Returns each feature's and the prior's contribution to the log ratio of the predicted class's
      probability to the runner-up's.
    arguments:
      - *model
      - *source
      - *keep
      - name: top
        type: optional[integer]
        description: Keeps this many of each row's contributions, the largest by absolute size.
      - &positive_class
        name: positive_class
        type: any
        description: The class that the results are about.
      - name: prior
        type: boolean
        description: False leaves the prior out of the rows and the ranks.

  - name: scorecard
    description: Returns the points that each category, bin, token and number earns for each class.
    arguments: [*model]

  - name: priors
    description: Returns each class's `row_count` and `prior`.
    arguments: [*model]

  - name: category_probabilities
    description: Returns the smoothed probability of every category, bin and token in every class.
    arguments: [*model]

  - name: gaussians
    description: Returns each Gaussian feature's mean and smoothed variance in each class.
    arguments: [*model]

  - name: poisson_rates
    description: Returns each Poisson feature's smoothed rate in each class.
    arguments: [*model]

  - name: feature_importance
    description: Returns each feature's mutual information with the label, in nats, its weight, and with labelled rows its impact.
    arguments:
      - *model
      - *source
      - &weighted
        name: weighted
        type: boolean
        description: Whether to use the model's `sample_weight` column where the source has it. Default true.

  - name: examples
    description: >
      Turns a table of events into labelled rows: the key, `as_of`, and whether an outcome follows within `horizon`. The
      label is NULL until all of that time has passed.
    arguments:
      - *source
      - name: key
        type: list[column]
        description: Who an event is about.
      - name: time
        type: column
        description: When it happened, as a date or a timestamp.
      - name: horizon
        type: any
        description: How far the label looks ahead, in days or as text such as '6 hours'.
      - name: every
        type: any
        description: The time from one date to the next, or 'month'. By default the horizon.
      - name: active
        type: any
        description: A key gets a row only if it had an event this recently. By default any earlier event will do.
      - name: label
        type: string
        description: The name of the label's column. Default 'happened'.
      - name: outcome
        type: dict[string, any]
        description: The `source`, `time` and `key` of the events to predict. By default they are the source's own.
      - name: start
        type: any
        description: The first date. By default dates step from a fixed Monday.
      - name: until
        type: any
        description: The moment up to which the data is complete. By default the end of the day of the latest event.

  - name: history
    description: >
      Returns each row of the source with counts, sums, means and latest values of the events that its key had strictly
      before its time.
    arguments:
      - *source
      - name: key
        type: list[column]
        description: Who a row is about.
      - name: time
        type: column
        description: The row's date or timestamp.
      - name: events
        type: dict[string, any]
        description: >
          Tables of events by name, each with a `source` and a `time`, and optionally `key`, `columns`, `exclude`,
          `values` and `windows`.
      - name: windows
        type: list[any]
        description: How far back to count, in days or as text such as '6 hours'. Default 7, 30 and 90 days.

  - name: split
    description: >
      Returns the source's columns and `split`: 'train', 'holdout', 'gap' or 'unlabelled'. The holdout is the latest rows
      by `time`, or else whole keys, or else rows with their copies.
    arguments:
      - &split_source
        name: source
        type: relation
        description: A table, a view or an ephemeral model.
      - &split_label
        name: label
        type: column
        description: The column to predict. A row where it is NULL is unlabelled.
      - *who
      - *when
      - &horizon
        name: horizon
        type: any
        description: How far a label looks ahead, in days or as text such as '6 hours'. It makes the gap.
      - &share
        name: share
        type: float
        description: About what share of the labelled rows to hold out. Default 0.2.
      - &split_weight
        name: sample_weight
        type: optional[column]
        description: The counts of a table of counts, each of which is then shared by the sides.
      - &split_exclude
        name: exclude
        type: list[column]
        description: Columns in which copies of a row may differ, such as a load time.
      - name: name
        type: string
        description: The name of the added column. Default 'split'.

  - name: split_figures
    description: Returns a mapping of what each side of that `split` gets, by class.
    arguments: [*split_source, *split_label, *who, *when, *horizon, *share, *split_weight, *split_exclude]

  - name: fold
    description: An expression from 0 to `folds` - 1 that splits rows the same way on every warehouse.
    arguments:
      - &key
        name: key
        type: list[column]
        description: The columns whose hash decides a row's fold.
      - *folds
      - &seed
        name: seed
        type: integer
        description: Another seed gives another split.
      - name: table
        type: optional[string]
        description: An alias to qualify the key columns with.

  - name: evaluate
    description: Returns one row of metrics on labelled rows, beside those of predicting the priors.
    arguments:
      - *model
      - *source
      - *weighted
      - name: by
        type: list[column]
        description: Gives a row for each value of these columns.
      - *positive_class
      - *threshold
      - *costs

  - name: confusion_matrix
    description: Counts labelled rows by `actual_class` and `predicted_class`.
    arguments: [*model, *source, *weighted, *positive_class, *threshold, *costs]

  - name: class_report
    description: Returns each class's precision, recall, F1 and support.
    arguments: [*model, *source, *weighted, *positive_class, *threshold, *costs]

  - name: threshold_curve
    description: Returns the ROC curve, precision, recall and lift by threshold.
    arguments:
      - *model
      - *source
      - name: positive_class
        type: any
        description: The class whose probability is compared with the threshold.
      - *weighted

  - name: calibration_curve
    description: Returns each class's predicted rate beside its observed rate, by bin of probability.
    arguments:
      - *model
      - *source
      - name: positive_class
        type: any
        description: Limits the result to this class.
      - name: bins
        type: integer
        description: How many bins. Default 10.
      - *weighted
      - name: strategy
        type: string
        description: "`'uniform'` (default) for bins of equal width, or `'quantile'` for bins of equal rows."

  - name: lift_table
    description: Returns the positives, lift and capture of equal groups of rows, from the highest scores down.
    arguments:
      - *model
      - *source
      - *positive_class
      - name: groups
        type: integer
        description: How many groups. Default 10.
      - *weighted

  - name: with_cutoffs
    description: Returns a model table with cut-offs learned on held-out rows, which allow for sampling error.
    arguments:
      - *model
      - *split_source
      - *positive_class
      - name: min_precision
        type: optional[float]
        description: Stores the lowest threshold for `positive_class` that has this precision.
      - name: min_recall
        type: optional[float]
        description: Stores the highest threshold for `positive_class` that has this recall.
      - name: max_error
        type: optional[float]
        description: Makes `predict` add `confident`, which is true for rows that are wrong at most this often.
      - name: coverage
        type: optional[float]
        description: Makes `posteriors` add `in_set` and `predict` add `set_size`, for sets that hold the true class this often.

  - name: promote
    description: Appends a candidate to a registry, as the serving version if it does well enough. Materialize it as incremental, with `append`, or on BigQuery `merge` and no key.
    arguments:
      - name: candidate
        type: relation
        description: A model table.
      - name: holdout
        type: any
        description: Labelled rows that trained neither the candidate nor the serving version.
      - name: metric
        type: string
        description: The column of `evaluate` to compare the two by. Default `'log_loss'`.
      - name: tolerance
        type: float
        description: The share by which the candidate may be worse. Default 0.02.
      - name: at_least
        type: dict[string, float]
        description: Lower bounds on columns of `evaluate`.
      - name: at_most
        type: dict[string, float]
        description: Upper bounds on columns of `evaluate`.
      - name: pin
        type: optional[integer]
        description: Serves this version, and promotes nothing.
      - name: max_shift
        type: float
        description: >
          Rejects the candidate if the holdout's classes, the serving version's loss or the probabilities have moved by
          more than this share since the last promotion, such as 0.25. By default that is only logged.

  - name: monitor
    description: Returns how stored predictions turned out, for each period and model version, as their labels mature.
    arguments:
      - name: scores
        type: any
        description: Stored rows of `predict`, with the key, the time and the positive class's probability.
      - name: outcomes
        type: any
        description: The key, the time and the label, which is NULL or absent until it is known.
      - name: key
        type: any
        description: The column, or columns, that say who a row is about.
      - name: time
        type: string
        description: The date or time for which a row was scored.
      - name: label
        type: string
        description: The column of `outcomes` that was predicted.
      - name: positive_class
        type: any
        description: The class whose probability the scores hold.
      - name: period
        type: any
        description: "`'day'`, `'week'`, `'month'` or a duration. Default `'week'`."
      - name: sample_weight
        type: string
        description: A column of `scores` that holds frequencies.
      - name: by
        type: list[string]
        description: Columns of `scores` to give figures for separately.
      - name: prefix
        type: string
        description: The prefix that `predict` was given.

  - name: versions
    description: Returns a row per candidate of a registry, with its status, the reason and its metrics.
    arguments:
      - name: registry
        type: relation
        description: A model that calls `promote`.

  - name: cross_validate
    description: Refits an untuned model on all folds but one, and returns `evaluate`'s columns for each fold.
    arguments: [*model, *source, *key, *folds, *seed]

  - name: drift
    description: >
      Compares rows, which need no label, with the training statistics: each feature's `psi`,
      `missing_share` and `unseen_share`.
    arguments: [*model, *source, *weighted]

  - name: describe
    description: Returns a mapping of a model's label, classes, features and segments, for use in Jinja.
    arguments: [*model]

  - name: describe_table
    description: Returns a mapping of a table's columns, each with its family of types and SQL for its text.
    arguments:
      - name: source
        type: relation
        description: A table or a view.

  - name: boost_refusal
    description: Returns none if `boost` would accept the work, and otherwise a mapping of the limit that it passes.
    arguments:
      - *model
      - name: source
        type: any
        description: The rows that the model was trained on, as a table or a view.
      - name: sample
        type: integer
        description: As for `boost`. Default 1,000,000.

  - name: model_figures
    description: Returns a mapping of what a report shows about a model.
    arguments:
      - *model
      - name: charts
        type: bool
        description: Whether to add the numbers of the charts. Default true.
      - name: impacts
        type: dict[string, float]
        description: Those of `holdout_figures`, by which features are then ranked.
      - &reported_class
        name: positive_class
        type: any
        description: The one of two classes to report on. Default that of the model's order or overrides, or the rarer.

  - name: holdout_figures
    description: Returns a mapping of what a report shows about a model on labelled rows.
    arguments:
      - *model
      - name: source
        type: relation
        description: A table or a view.
      - *reported_class

  - name: export
    description: Returns a mapping with a query that scores without the model table.
    arguments:
      - *model
      - name: dialect
        type: string
        description: The engine that will run the query.
      - name: keep
        type: optional[list[column]]
        description: The columns to return. Default those that the model reads.
      - *positive_class
      - *scale

  - name: fetch
    description: Runs a query, and returns its rows as mappings that JSON can hold.
    arguments:
      - name: query
        type: string
        description: A SELECT, such as another macro returns.

  - name: quote
    description: Returns a quoted identifier with exactly this spelling.
    arguments:
      - name: name
        type: string
        description: A column's name.

  - name: literal
    description: Returns a string literal that holds exactly this text.
    arguments:
      - name: text
        type: string
        description: Any text.

  - name: test_valid_model
    description: Fails unless the table is a model with two classes or more, a known format and one set of settings.
    arguments:
      - *model
      - &version
        name: version
        type: optional[integer]
        description: The version of a registry to test. Default the serving one.

  - name: test_min_metric
    description: Fails when a metric on labelled rows is below `value`.
    arguments:
      - *model
      - *source
      - &metric
        name: metric
        type: string
        description: A column of `evaluate`.
      - &value
        name: value
        type: float
        description: The last value that passes.
      - *version

  - name: test_max_metric
    description: Fails when a metric on labelled rows is above `value`.
    arguments: [*model, *source, *metric, *value, *version]

  - name: test_max_drift
    description: Fails when a feature's drift is above `value` by more than sampling noise, or there are no rows.
    arguments:
      - *model
      - *source
      - *value
      - name: metric
        type: string
        description: "`'psi'` (default), `'missing_share'` or `'unseen_share'`."
      - name: features
        type: optional[list[column]]
        description: The features to watch. Default all.
      - *version

  - name: test_candidate_promoted
    description: Fails when a registry's latest candidate was rejected and no pin has come since.
    arguments: [*model]

  - name: test_max_model_age
    description: Fails when a registry's serving version is too old, or there is none.
    arguments:
      - *model
      - name: days
        type: float
        description: The greatest age that passes.

  - name: test_max_age
    description: Fails when the latest date or time in a column is too old, as when a feed has stopped.
    arguments:
      - name: model
        type: relation
        description: Any table.
      - name: column_name
        type: string
        description: A date or a timestamp.
      - name: days
        type: float
        description: The greatest age that passes.
