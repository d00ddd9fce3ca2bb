package placement

// A graph lists each vertex's neighbours. An edge appears at both its ends.
type graph [][]arc

type arc struct {
	to     int32
	weight int64
}

func newGraph(vertices int, edges []Edge) graph {
	g := make(graph, vertices)
	for _, e := range edges {
		if e.From != e.To && e.Weight > 0 {
			g[e.From] = append(g[e.From], arc{int32(e.To), e.Weight})
			g[e.To] = append(g[e.To], arc{int32(e.From), e.Weight})
		}
	}
	return g
}

// subgraph returns the graph among vertices, numbered in their order. local is a zero for each vertex of g, and is left so.
func (g graph) subgraph(vertices []int, local []int32) graph {
	for i, v := range vertices {
		local[v] = int32(i) + 1
	}
	sub := make(graph, len(vertices))
	for i, v := range vertices {
		for _, a := range g[v] {
			if to := local[a.to]; to != 0 {
				sub[i] = append(sub[i], arc{to - 1, a.weight})
			}
		}
	}
	for _, v := range vertices {
		local[v] = 0
	}
	return sub
}
