{{ fit_plan(ref('plan'), ref('training_rows')) }}
