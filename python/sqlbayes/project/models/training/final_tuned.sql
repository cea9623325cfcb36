{{ sqlbayes.tune(ref('final_fit'), ref('examples')) }}
