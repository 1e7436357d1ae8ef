# One of each fortios_fmg_* type, as the vendor's provider takes them.
# That provider crashes on a pool or service whose optional references are empty, so they are all set.

resource "fortios_fmg_system_adom" "emea" {
  name                     = "emea"
  status                   = 1
  central_management_vpn   = false
  central_management_sdwan = true
}

resource "fortios_fmg_devicemanager_device" "shop" {
  device_name = "shop"
  ipaddr      = "192.0.2.30"
  userid      = "admin"
  password    = "example-only"
}

resource "fortios_fmg_firewall_object_address" "net" {
  adom            = fortios_fmg_system_adom.emea.name
  name            = "net"
  subnet          = "10.1.0.0 255.255.255.0"
  associated_intf = "any"
  comment         = "first"
}

resource "fortios_fmg_firewall_object_address" "range" {
  name     = "range"
  type     = "iprange"
  start_ip = "10.2.0.1"
  end_ip   = "10.2.0.9"
}

resource "fortios_fmg_firewall_object_address" "site" {
  name = "site"
  type = "fqdn"
  fqdn = "www.example.com"
}

resource "fortios_fmg_firewall_object_ippool" "out" {
  name            = "out"
  startip         = "192.0.2.1"
  endip           = "192.0.2.2"
  arp_intf        = "port1"
  associated_intf = "port1"
}

resource "fortios_fmg_firewall_object_service" "app" {
  name          = "app"
  category      = "General"
  iprange       = "192.0.2.7"
  tcp_portrange = ["443", "80-81:1000-2000"]
}

resource "fortios_fmg_firewall_object_vip" "web" {
  name        = "web"
  ext_ip      = "192.0.2.8"
  ext_intf    = "any"
  mapped_ip   = "10.0.0.8"
  type        = "fqdn"
  mapped_addr = fortios_fmg_firewall_object_address.site.name
}

resource "fortios_fmg_firewall_security_policypackage" "shop" {
  name   = "shop"
  target = "fgt1"
}

resource "fortios_fmg_firewall_security_policy" "out" {
  package_name = fortios_fmg_firewall_security_policypackage.shop.name
  name         = "out"
  action       = "accept"
  srcintf      = ["port3", "port2"]
  dstintf      = ["any"]
  srcaddr      = [fortios_fmg_firewall_object_address.range.name]
  dstaddr      = [fortios_fmg_firewall_object_address.site.name]
  service      = [fortios_fmg_firewall_object_service.app.name, "HTTP"]
  schedule     = ["always"]
  nat          = "enable"
  ippool       = "enable"
  poolname     = [fortios_fmg_firewall_object_ippool.out.name]
  utm_status   = "enable"
  av_profile   = ["default"]
  logtraffic   = "all"
}

resource "fortios_fmg_firewall_security_policy" "closed" {
  package_name = fortios_fmg_firewall_security_policy.out.package_name
  name         = "closed"
  srcintf      = ["any"]
  dstintf      = ["any"]
  srcaddr      = ["all"]
  dstaddr      = ["all"]
  service      = ["ALL"]
  schedule     = ["always"]
}

resource "fortios_fmg_devicemanager_install_policypackage" "shop" {
  package_name = fortios_fmg_firewall_security_policy.closed.package_name
}

resource "fortios_fmg_devicemanager_script" "address" {
  name    = "address"
  content = "config firewall address\nedit scripted\nnext\nend"
}

resource "fortios_fmg_devicemanager_script_execute" "address" {
  script_name    = fortios_fmg_devicemanager_script.address.name
  target_devname = "fgt1"
  depends_on     = [fortios_fmg_devicemanager_install_policypackage.shop]
}

resource "fortios_fmg_devicemanager_install_device" "fgt1" {
  target_devname = "fgt1"
  depends_on     = [fortios_fmg_devicemanager_script_execute.address]
}

resource "fortios_fmg_jsonrpc_request" "raw" {
  json_content = jsonencode({ method = "set", params = [{ url = "/pm/config/adom/root/obj/firewall/address", data = { name = "raw" } }] })
}

resource "fortios_fmg_object_adom_revision" "before" {
  name       = "before"
  created_by = "admin"
}

resource "fortios_fmg_system_admin" "this" {
  http_port    = 8080
  https_port   = 443
  idle_timeout = 600
}

resource "fortios_fmg_system_admin_profiles" "ops" {
  profileid        = "ops"
  device_manager   = "read"
  device_operation = "read-write"
}

resource "fortios_fmg_system_admin_user" "ann" {
  userid     = "ann"
  password   = "example-only"
  profileid  = fortios_fmg_system_admin_profiles.ops.profileid
  rpc_permit = "read"
  trusthost1 = "192.0.2.0 255.255.255.0"
}

resource "fortios_fmg_system_dns" "this" {
  primary   = "192.0.2.53"
  secondary = "192.0.2.54"
}

resource "fortios_fmg_system_global" "this" {
  hostname = "hub"
  timezone = "04"
}

resource "fortios_fmg_system_license_forticare" "fgt1" {
  target            = "fgt1"
  registration_code = "EXAMPLE-CODE"
}

resource "fortios_fmg_system_license_vm" "fgt1" {
  target       = "fgt1"
  file_content = base64encode("example")
}

resource "fortios_fmg_system_network_interface" "port2" {
  name         = "port2"
  ip           = "198.51.100.2 255.255.255.0"
  status       = "up"
  allow_access = ["ssh", "ping"]
}

resource "fortios_fmg_system_network_route" "inside" {
  route_id    = 5
  destination = "10.0.0.0 255.0.0.0"
  gateway     = "192.0.2.1"
  device      = "port1"
}

resource "fortios_fmg_system_ntp" "this" {
  server        = "a.example.com"
  status        = "enable"
  sync_interval = 30
}

resource "fortios_fmg_system_syslogserver" "logs" {
  name = "logs"
  ip   = "192.0.2.14"
  port = 514
}
