package buffer

// LoadExternal is Load in the standard's portable representation, external32.
func (d Desc) LoadExternal(external []byte) error {
	if d.Size() == 0 {
		return nil
	}
	wire, direct := d.Direct()
	if !direct {
		stage := Scratch(d.Size())
		defer stage.Release()
		if err := d.Load(stage.Data); err != nil {
			return err
		}
		wire = stage.Data
	}
	d.typ.ToExternal(external, wire, d.count)
	return nil
}

// StoreExternal is the reverse of LoadExternal, for as many whole elements as external holds.
// It returns their size in wire form.
func (d Desc) StoreExternal(external []byte) (int, error) {
	if d.Size() == 0 {
		return 0, nil
	}
	if wire, direct := d.Direct(); direct {
		return d.typ.FromExternal(wire, external, d.count), nil
	}
	stage := Scratch(d.Size())
	defer stage.Release()
	n := d.typ.FromExternal(stage.Data, external, d.count)
	return n, d.Store(stage.Data[:n])
}
