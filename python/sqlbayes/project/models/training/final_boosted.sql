{{ sqlbayes.boost(ref('final_fit'), ref('examples')) }}
