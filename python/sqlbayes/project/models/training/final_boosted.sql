{{ boost_within_limits(ref('final_fit'), ref('examples')) }}
