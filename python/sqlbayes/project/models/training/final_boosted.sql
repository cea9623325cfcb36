{{ boost_within_limits(ref('plan'), ref('final_fit'), ref('examples')) }}
