package fortios

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/structure"

	"example.com/steady/internal/api/fmg"
	"example.com/steady/internal/api/fmg/dialect"
	"example.com/steady/internal/catalog"
	"example.com/steady/internal/engine"
	"example.com/steady/internal/reconcile"
	"example.com/steady/internal/transport"
	"example.com/steady/internal/value"
)

// commandTimeout bounds a command's waits for a session and a lock. Its task has the timeout argument on top.
const commandTimeout = 20 * time.Minute

// command is one run of a fortios_fmg_* type that is no object.
type command struct {
	manager
	client  *fmg.Client
	data    *schema.ResourceData
	args    value.Object // as planned, with the defaults
	adom    string
	secrets []string
}

var commands = map[string]struct {
	description string
	idFrom      string // the argument that is the id, unless the catalog has a fixed one
	run         func(*command, context.Context) error
}{
	"devicemanager_install_device":        {"Installs a firewall's device settings, and waits for the task.", "target_devname", (*command).installDevice},
	"devicemanager_install_policypackage": {"Installs a package on its targets, and waits for the task.", "package_name", (*command).installPackage},
	"devicemanager_script_execute":        {"Runs a script on a firewall or a package, and waits for the task.", "script_name", (*command).runScript},
	"jsonrpc_request":                     {"Sends a JSON-RPC request. It is locked and committed like any write, and its task is waited for.", "", (*command).request},
	"system_license_forticare": {"Gives a managed firewall a FortiCare registration code.", "", func(c *command, ctx context.Context) error {
		return c.license(ctx, "/api/v2/monitor/registration/forticare/add-license", "registration_code")
	}},
	"system_license_vm": {"Gives a managed firewall a VM licence.", "", func(c *command, ctx context.Context) error {
		return c.license(ctx, "/api/v2/monitor/system/vmlicense/upload", "file_content")
	}},
}

func managerCommand(r *catalog.Resource) *schema.Resource {
	apply := func(ctx context.Context, d *schema.ResourceData, provider any) diag.Diagnostics {
		if d.Id() != "" && !d.HasChangesExcept("timeout") {
			return nil
		}
		m, args := provider.(*meta), engine.FromCty(d.GetRawPlan()).Fields
		c := &command{manager: m.manager, data: d, args: args, secrets: reconcile.Secrets(&r.Block, args)}
		ctx, cancel := context.WithTimeout(ctx, commandTimeout+c.patience())
		defer cancel()
		if err := m.managerEngine.Write(ctx, nil, func(ctx context.Context) error { return c.run(ctx, r) }); err != nil {
			d.Partial(true) // state keeps the old arguments, so the next apply tries again
			return diag.Diagnostics{{Summary: "Cannot apply " + r.Type, Detail: engine.Mask(err.Error(), c.secrets)}}
		}
		return nil
	}
	resource := &schema.Resource{
		Description: commands[shortName(r)].description + " It runs on create and on each change. Destroy sends nothing.", Schema: engine.Arguments(&r.Block),
		CreateWithoutTimeout: apply, UpdateWithoutTimeout: apply, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
	}
	if timeout := resource.Schema["timeout"]; timeout != nil {
		timeout.Description = "How many minutes to wait for the task. A change of this alone runs nothing."
	}
	if resource.Schema["json_content"] != nil {
		describeRequest(resource)
	}
	return resource
}

func (c *command) run(ctx context.Context, r *catalog.Resource) (err error) {
	if c.client, err = c.Client(); err != nil {
		return err
	}
	if c.adom, err = adomOf(c.args); err != nil {
		return err
	}
	kind := commands[shortName(r)]
	if err := kind.run(c, ctx); err != nil {
		return err
	}
	c.data.SetId(cmp.Or(c.data.Id(), r.ID, c.args[kind.idFrom].Text, "JSONRPC-Requst-"+uuid.NewString())) // the vendor's spelling
	return nil
}

func (c *command) patience() time.Duration {
	minutes, _ := c.args["timeout"].Int()
	return time.Duration(min(max(minutes, 0), 7*24*60)) * time.Minute
}

// task runs a command under the ADOM's lock, and waits for its task.
func (c *command) task(ctx context.Context, url string, data value.Object) error {
	return c.client.Run(ctx, "adom/"+c.adom, "", func(ctx context.Context, tx *fmg.Tx) error {
		if limit := c.patience(); limit > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w: the timeout of %s has passed", context.DeadlineExceeded, limit))
			defer cancel()
		}
		data = data.With("adom", value.String(c.adom))
		_, err := tx.Exec(ctx, url, data.Value())
		if data["pkg"].IsSet() && c.UpToDate(ctx, data, err) {
			return nil
		}
		return err
	})
}

func (c *command) target() value.Value {
	return value.List(installTarget(c.args["target_devname"], c.args["vdom"]))
}

func (c *command) installDevice(ctx context.Context) error {
	return c.task(ctx, "/securityconsole/install/device", value.Object{"scope": c.target()})
}

func (c *command) installPackage(ctx context.Context) error {
	return c.task(ctx, "/securityconsole/install/package", value.Object{"pkg": c.args["package_name"]})
}

func (c *command) runScript(ctx context.Context) error {
	data := value.Object{"script": c.args["script_name"]}
	if !c.args["package"].IsEmpty() {
		data["package"] = c.args["package"]
	}
	if !c.args["target_devname"].IsEmpty() {
		data["scope"] = c.target()
	}
	if len(data) == 1 {
		return errors.New("set target_devname for a script that runs on a firewall, or package for one that runs on the ADOM's database")
	}
	return c.task(ctx, "/dvmdb/adom/"+c.adom+"/script/execute", data)
}

// license posts an argument to a firewall through the manager, whose own status says only that it has tried.
func (c *command) license(ctx context.Context, route, argument string) error {
	firewall := c.args["target"].Text
	replies, err := c.client.Do(ctx, fmg.Call{Method: "exec", URL: "/sys/proxy/json", Data: value.Object{
		"action": value.String("post"), "resource": value.String(route), "payload": value.Object{argument: c.args[argument]}.Value(),
		"target": value.Strings("/adom/" + c.adom + "/device/" + fmg.Escape(firewall)),
	}.Value()})
	status, response := replies.First().Get("status"), replies.First().Get("response")
	switch {
	case errors.Is(err, transport.ErrLost):
		return fmt.Errorf("%w; check the licence status of %s before applying again", err, firewall)
	case err != nil:
		return err
	case status.Get("code").Text != "0":
		return fmt.Errorf("FortiManager could not pass the licence on to %s: %s", firewall, cmp.Or(status.Get("message").Text, "it names no such device"))
	case response.Get("status").Text == "error":
		return fmt.Errorf("%s refused the licence with HTTP %s", firewall, response.Get("http_status").Text)
	case !response.Get("results", "forticare_error").IsEmpty():
		return fmt.Errorf("FortiCare refused the licence: %s", response.Get("results", "forticare_error").Text)
	}
	return nil
}

func describeRequest(resource *schema.Resource) {
	content := resource.Schema["json_content"]
	content.Description, content.DiffSuppressFunc = "The request's `method` and `params`, as JSON.", structure.SuppressJsonDiff
	content.ValidateFunc = func(v any, _ string) ([]string, []error) {
		if _, err := dialect.ParseRequest(v.(string)); err != nil {
			return nil, []error{err}
		}
		return nil, nil
	}
	resource.Schema["comment"].Description = "Any text. It is not sent, but a change sends the request again."
	resource.Schema["response"].Description = "The reply's `result` list, as JSON."
	resource.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		was, now := d.GetChange("json_content")
		if d.HasChange("comment") || was != now && !structure.SuppressJsonDiff("", was.(string), now.(string), nil) {
			return d.SetNewComputed("response")
		}
		return nil
	}
}

func (c *command) request(ctx context.Context) error {
	calls, err := dialect.ParseRequest(c.args["json_content"].Text)
	if err != nil {
		return err
	}
	c.secrets = dialect.RequestSecrets(calls)
	results, err := c.Send(ctx, calls)
	if err != nil {
		return err
	}
	response, err := json.MarshalIndent(value.List(results...).Native(), "", "    ")
	if err != nil {
		return err
	}
	return c.data.Set("response", string(response))
}
