package export

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/steady/internal/canon"
	"example.com/steady/internal/catalog"
	"example.com/steady/internal/reconcile"
	"example.com/steady/internal/value"
)

// Builder turns scanned tables into resources.
type Builder struct {
	Firmware catalog.Version

	// Factory holds what a new device has that is not a default, by type and then by key ("" for a singleton).
	Factory value.Object

	// Aliases gives the tables to try for a reference to one that the product calls by another name.
	Aliases map[string][]string

	// ImportID returns an object's import id.
	ImportID func(t *Table, key string) string

	index map[address]Expression
}

type address struct{ realm, field, key string }

// anyTable stands for the one table that has a name, where the catalog does not say which tables a field refers to.
const anyTable = "*"

// assigned are fields that the device fills in and that another device would fill in differently.
var assigned = []string{"uuid", "snmp_index", "oid", "obj_ver", "objver"}

// changed returns the fields of state that differ from the factory's object, or else from their defaults.
func changed(b *catalog.Block, live *catalog.Spec, state, factory value.Object, firmware catalog.Version) value.Object {
	out := value.Object{}
	for _, a := range b.Attrs {
		v, was := state[a.Name], factory[a.Name]
		otherTwin := a.Twin != nil && firmware != 0 && !a.When.Contains(firmware) && a.Twin.When.Contains(firmware)
		if a.Role != catalog.Field || a.Derived || a.Secret || b.IsKey(a) || otherTwin || v.IsNull() || slices.Contains(assigned, a.Name) {
			continue
		}
		switch spec := live.Field(a.API); {
		case a.IsBlock():
			if rows := changedRows(a, spec, v, was, firmware); !rows.IsEmpty() {
				out[a.Name] = rows
			}
		case was.IsSet():
			// A field that this firmware lacks reads as empty.
			if !reconcile.Same(a, v, was) && (!v.IsEmpty() || a.Device.Firmware.Contains(firmware)) {
				out[a.Name] = v
			}
		case !reconcile.IsDefault(a, spec, v) && (!v.IsEmpty() || spec != nil && spec.Default != nil && (spec.Type == "string" || v.Kind == value.KindList)):
			out[a.Name] = v
		}
	}
	return out
}

// rowKey identifies row i of a sub-table: by its key, or else by its position.
func rowKey(a *catalog.Attr, i int, row value.Object) string {
	if a.Key == nil {
		return strconv.Itoa(i)
	}
	return reconcile.KeyOf(&a.Block, row)
}

func byKey(a *catalog.Attr, table value.Value) map[string]value.Object {
	rows := make(map[string]value.Object, len(table.Items))
	for i, row := range table.Items {
		rows[rowKey(a, i, row.Fields)] = row.Fields
	}
	return rows
}

func changedRows(a *catalog.Attr, live *catalog.Spec, table, factory value.Value, firmware catalog.Version) value.Value {
	was := byKey(a, factory)
	var rows []value.Value
	differs := len(table.Items) != len(factory.Items)
	for i, row := range table.Items {
		key := rowKey(a, i, row.Fields)
		old, fromFactory := was[key]
		fields := changed(&a.Block, live, row.Fields, old, firmware)
		if len(fields) == 0 && (a.Fixed || a.Has(catalog.Object) || slices.Contains(a.Builtin, key)) {
			continue
		}
		differs = differs || len(fields) > 0 || !fromFactory
		if a.Key != nil {
			fields[a.Key.Name] = row.Fields[a.Key.Name]
		} else if fromFactory && !a.Has(catalog.Object) {
			fields = changed(&a.Block, live, row.Fields, nil, firmware) // a row without a key is written whole
		}
		rows = append(rows, fields.Value())
	}
	if !differs {
		return value.Null()
	}
	return value.List(rows...)
}

// Snapshot returns the Factory for a device whose tables are as the factory made them.
func Snapshot(tables []*Table, firmware catalog.Version) value.Object {
	factory := value.Object{}
	for _, t := range tables {
		rows := value.Object{}
		for _, o := range t.Objects {
			if fields := changed(&t.Type.Block, t.Live, o.State, nil, firmware); len(fields) > 0 || o.Key != "" {
				rows[o.Key] = fields.Value()
			}
		}
		if len(rows) > 0 {
			factory[t.origin()] = rows.Value()
		}
	}
	return factory
}

// Build adds a resource for each object that is not as the factory made it.
func (b *Builder) Build(job *Job, tables []*Table) {
	b.index = map[address]Expression{}
	configs := map[*Object]value.Object{}
	for _, t := range tables {
		for rank, o := range t.Objects {
			factory, fromFactory := b.Factory[t.origin()].Fields[o.Key]
			config := changed(&t.Type.Block, t.Live, o.State, factory.Fields, b.Firmware)
			if len(config) == 0 && (fromFactory || t.Type.Kind != catalog.Table || t.Type.ReadOnly) || o.Skip || !job.Wants(t.Type.Type) {
				continue
			}
			if fromFactory && t.Type.Kind == catalog.Table {
				config["update_if_exist"] = value.Bool(true)
			}
			configs[o] = config
			o.Resource = &Resource{Type: t.Type.Type, Area: t.Area, ImportID: b.ImportID(t, o.Key), Label: t.Label + " " + label(t, o)}
			if t.Type.Key != nil && t.Type.Key.Int {
				o.Resource.Rank = rank
			}
			if !t.Unnamed {
				b.register(t, o)
			}
			job.Add(o.Resource)
		}
	}
	for _, t := range tables {
		for _, o := range t.Objects {
			if o.Resource != nil {
				config := configs[o]
				maps.Copy(config, t.Args)
				o.Resource.Body = b.body(t, &t.Type.Block, config, o.State, o.Wire)
			}
		}
	}
}

func label(t *Table, o *Object) string {
	if t.Type.Key != nil && t.Type.Key.Int {
		return cmp.Or(o.State["name"].Text, o.Key)
	}
	return cmp.Or(o.Key, "this")
}

// register lets references find an object, and the rows of a singleton's sub-tables.
func (b *Builder) register(t *Table, o *Object) {
	if key := t.Type.KeyAttr(); key != nil {
		e, anywhere := Expression{Target: o.Resource, Attr: key.Name}, address{t.Realm, anyTable, o.Key}
		b.index[address{t.Realm, t.Name + "." + key.API, o.Key}] = e
		if _, taken := b.index[anywhere]; taken || t.Type.Key.Int {
			e = Expression{}
		}
		b.index[anywhere] = e
		return
	}
	for _, a := range t.Type.Attrs {
		for _, row := range o.State[a.Name].Items {
			if a.Key != nil {
				b.index[address{t.Realm, t.Name + "." + a.API + "." + a.Key.API, reconcile.KeyOf(&a.Block, row.Fields)}] = Expression{Target: o.Resource}
			}
		}
	}
}

// Find returns an expression for a key, which refers to its resource if one of the fields has it.
func (b *Builder) Find(realm string, fields []string, key value.Value) Expression {
	for _, field := range fields {
		for _, candidate := range append([]string{field}, b.Aliases[field]...) {
			for _, realm := range []string{realm, ""} {
				if e, ok := b.index[address{realm, candidate, key.Text}]; ok {
					e.Literal = key
					return e
				}
			}
		}
	}
	return Expression{Literal: key}
}

// body orders the arguments: where the object is, its key, the other values, then blocks.
func (b *Builder) body(t *Table, block *catalog.Block, config, state, wire value.Object) Body {
	var first, values, blocks Body
	for _, a := range block.Attrs {
		v := config[a.Name]
		if v.IsNull() && (a.Required || block.IsKey(a)) {
			v = state[a.Name]
		}
		switch {
		case a.Secret && !a.Derived && (a.Required || !wire[a.API].IsEmpty()):
			secret := Argument{Name: a.Name, Secret: true, Required: a.Required}
			if a.Type != catalog.String {
				secret.Value.Literal = value.List()
			}
			values = append(values, secret)
		case v.IsNull():
		case a.IsBlock():
			blocks = append(blocks, b.rows(t, a, v, state[a.Name], wire[a.API])...)
		case block.IsKey(a) || a.Role != catalog.Field || a.Name == "name":
			first = append(first, Argument{Name: a.Name, Value: b.expression(t, a, v)})
		default:
			values = append(values, Argument{Name: a.Name, Value: b.expression(t, a, v)})
		}
	}
	return slices.Concat(first, values, blocks)
}

func (b *Builder) rows(t *Table, a *catalog.Attr, config, state, wire value.Value) (blocks Body) {
	states, wires := byKey(a, state), map[string]value.Object{}
	if wire.Kind == value.KindObject {
		wire = value.List(wire)
	}
	for i, row := range wire.Items {
		wires[rowKey(a, i, reconcile.ReadKey(&a.Block, row.Fields))] = row.Fields
	}
	for i, row := range config.Items {
		key := rowKey(a, i, row.Fields)
		body := b.body(t, &a.Block, row.Fields, states[key], wires[key])
		blocks = append(blocks, Argument{Name: a.Name, Block: &body})
	}
	return blocks
}

func (b *Builder) expression(t *Table, a *catalog.Attr, v value.Value) Expression {
	refs := a.Device.Refs
	if len(refs) == 0 && a.Device.Type == "datasource" {
		refs = []string{anyTable}
	}
	if v.Kind != value.KindList || len(refs) == 0 {
		if strings.Contains(a.Form, "subnet") {
			v = cidr(a, v)
		}
		e := b.Find(t.Realm, refs, v)
		if e.Target == nil && a.Has(catalog.WriteList) {
			for name := range strings.SplitSeq(v.Text, ", ") {
				e.After = append(e.After, b.Find(t.Realm, refs, value.String(name)))
			}
		}
		return e
	}
	items := make([]Expression, len(v.Items))
	for i, item := range v.Items {
		items[i] = b.Find(t.Realm, refs, item)
	}
	return Expression{Items: items}
}

// cidr spells an address and its mask the short way.
func cidr(a *catalog.Attr, v value.Value) value.Value {
	if a.Type == catalog.String {
		return value.String(canon.CIDR(v.Text))
	}
	if short := canon.CIDR(strings.Join(v.Texts(), " ")); a.Type == catalog.List && len(v.Items) == 2 && !strings.Contains(short, " ") {
		return value.Strings(short)
	}
	return v
}
