{% set plan, examples, held_out = ref('plan'), ref('examples'), ref('held_out_rows') %}
{% set trial, final, counted = stage('trial'), stage('final'), ref('final_fit') %}
{% if execute %}
    {% set plan = read_document(plan) %}
    {% set positive = plan.boosting.get('positive_class') %}
    {% set figures = sqlbayes.model_figures(final, charts=false) %}
    {# A boosted model's importances are points, and the summary's are mutual information. #}
    {% do figures.update(features=sqlbayes.model_figures(counted, charts=false).features) if figures.boosted %}
{{ keep_document('summary', dict(
    dict(plan, **request().reading),
    columns=chosen_columns(plan, final),
    data=request().where,
    boost_limit=request().boost_limit,
    stamp=model_stamp(final),
    split=sqlbayes.split_figures(examples, plan.label, **trial_split(plan, examples)) if request().holds_out else none,
    held_out=sqlbayes.holdout_figures(trial, held_out, positive) if request().holds_out else none,
    **figures
)) }}
{% endif %}
