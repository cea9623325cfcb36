{{ fit_plan(ref('plan'), ref('examples')) }}
