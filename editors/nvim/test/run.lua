-- Uses the plugin as a person would, in a second Neovim that takes real keys. "go test ./editors" runs it.
local plugin = vim.fs.dirname(vim.fs.dirname(arg[0]))
local nvim = vim.fn.jobstart({ vim.v.progpath, '--clean', '--embed', '--headless', '-n' }, { rpc = true })

local function lua(code, ...)
  return vim.rpcrequest(nvim, 'nvim_exec_lua', code, { ... })
end

local function press(keys)
  vim.rpcrequest(nvim, 'nvim_input', keys)
end

--- Waits until a Lua expression has a value, or has the expected one.
local function await(expression, expected)
  local value
  local arrived = vim.wait(30000, function()
    value = lua('return ' .. expression)
    return expected == nil and value and value ~= vim.NIL or vim.deep_equal(value, expected)
  end, 20)
  assert(arrived, ('%s is %s, in:\n%s\n%s'):format(expression, vim.inspect(value), lua('return Text()'), lua('return vim.inspect(Notes)')))
  return value
end

local function await_text(text)
  await(('Text():find(%q, 1, true) ~= nil'):format(text))
end

local function edit(file)
  lua('vim.cmd.edit(...)', file)
  await('Client() ~= nil')
end

--- Types, asks for completions, and accepts the one with a label.
local function complete(typed, label)
  press(typed .. '<C-x><C-o>')
  local place = await(('Offered(%q)'):format(label))
  press(('<C-n>'):rep(place) .. '<C-y>')
end

lua([[
  vim.opt.runtimepath:append(...)
  vim.lsp.enable('pulumi-k8s-lsp')

  vim.o.completeopt, vim.o.cmdheight = 'menuone,noselect', 10
  vim.api.nvim_create_autocmd('LspAttach', { callback = function(event)
    vim.lsp.completion.enable(true, event.data.client_id, event.buf)
  end })
  Notes = {}
  vim.notify = function(note) table.insert(Notes, note) end
  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  vim.ui.input = function(options, confirm) confirm(options.default .. '-v2') end

  function Client() return vim.lsp.get_clients({ bufnr = 0 })[1] end
  function Text(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n') .. '\n' end
  function Findings(buffer)
    local found = vim.tbl_map(function(d) return ('%d:%d %s'):format(d.lnum + 1, d.col + 1, d.code) end, vim.diagnostic.get(buffer or 0))
    table.sort(found)
    return found
  end
  function Offered(label)
    for place, item in ipairs(vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'items' }).items or {}) do
      if item.abbr == label then return place end
    end
  end
  function Floating()
    return vim.b.lsp_floating_preview and Text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  end
]], plugin)

local function test(name, run)
  run()
  press('<Esc>')
  await('vim.fn.mode()', 'n')
  io.write('ok  ', name, '\n')
end

test('shows two mistakes, and clears them with their fixes', function()
  edit('misplaced.yaml')
  await('Findings()', { '15:7 misplaced-field', '23:15 misplaced-field' })
  press('23Ggra')
  await('Findings()', { '15:7 misplaced-field' })
  press('15Ggra')
  await('Findings()', {})
  await_text('\n  replicas: 2 # survive a node failure\n')
  await_text('\n            initialDelaySeconds: 20\n')
end)

test('fixes all at once', function()
  lua('vim.cmd("edit!")')
  await('#Findings()', 2)
  press(':PulumiK8s fix<CR>')
  await_text('\n  replicas: 2 # survive a node failure\n')
  await('Findings()', {})
end)

test('describes a field', function()
  edit('pod.yaml')
  press('8G^K')
  assert(await('Floating()'):find('ontainer image name'))
  press('j')
end)

test('goes to a definition in a closed file', function()
  press('13G$<C-]>')
  await('vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")', 'settings.yaml:4')
  await('Client() ~= nil')
end)

test('adds and clears a finding in another file', function()
  press('6G^x')
  await('Findings(vim.fn.bufnr("pod.yaml"))', { '14:20 ref-key-missing' })
  press('u')
  await('Findings(vim.fn.bufnr("pod.yaml"))', {})
end)

test('renames across files', function()
  press('4G$grn')
  await_text('name: settings-v2\n')
  edit('pod.yaml')
  await_text('name: settings-v2\n')
end)

test('completes a key in a list item, then its value', function()
  complete('8GoimagePullP', 'imagePullPolicy')
  await_text('imagePullPolicy: ')
  complete('', 'Never')
  await_text('      image: tool:1\n      imagePullPolicy: Never\n')
end)

test('writes a Deployment, its Service and a Stack from nothing', function()
  edit('new.yaml')
  for _, kind in ipairs({ 'Deployment', 'Service', 'Stack' }) do
    complete('cc0<C-d>' .. kind:sub(1, 4), kind)
    await_text('kind: ' .. kind .. '\n')
    press('<Esc><Cmd>lua vim.snippet.stop()<CR>Go0<C-d>---<CR><Esc>')
  end
  await_text('\n      containers:\n        - name: web\n          image: ')
  press(':PulumiK8s status<CR>')
  await('vim.endswith(Notes[#Notes] or "", "objects in this file: 3")')
  await('#vim.diagnostic.get(0, { severity = 1 })', 0)
end)

test('fixes a Terraform install', function()
  edit('main.tf')
  await('Findings()', { '2:11 invalid-name' })
  press('2Ggra')
  await('Findings()', {})
  await_text('name  = "web"')
end)

test('checks a Helm template as it is typed', function()
  lua('vim.cmd("noautocmd edit templates/namespace.yaml | set filetype=helm")')
  await('Client() ~= nil')
  press('iapiVersion: v1<CR>kind: Namespace<CR>metadata:<CR>0<C-d>  name: A<CR>0<C-d>{{ .Values.more }}')
  await('Findings()', { '4:9 invalid-name' })
end)

test('applies a setting at once', function()
  lua([[
    Client().settings = { ['pulumi-k8s-lsp'] = { rules = { ['invalid-name'] = 'off' } } }
    Client():notify('workspace/didChangeConfiguration', { settings = vim.NIL })
  ]])
  await('Findings()', {})
end)

test('fixes a TypeScript program', function()
  edit('index.ts')
  await('Findings()', { '5:3 misplaced-field' })
  assert(not lua('return Client():supports_method("textDocument/rename", 0)'))
  press('5Ggra')
  await('Findings()', {})
  await_text('\n    replicas: 3,\n')
end)

test('fixes a Python program', function()
  edit('__main__.py')
  await('Findings()', { '6:9 misplaced-field' })
  press('6Ggra')
  await('Findings()', {})
  await_text('\n    "initial_delay_seconds": 15,\n')
end)

test('fixes a Go program', function()
  edit('main.go')
  await('Findings()', { '10:24 invalid-enum' })
  press('10Ggra')
  await('Findings()', {})
  await_text('pulumi.String("LoadBalancer")')
end)

test('shows the rendered objects beside a file, and keeps them current', function()
  lua([[
    vim.fn.mkdir('shop')
    vim.fn.writefile({ 'namePrefix: live-', 'resources: [account.yaml]' }, 'shop/kustomization.yaml')
    vim.fn.writefile({ 'apiVersion: v1', 'kind: ServiceAccount', 'metadata:', '  name: web' }, 'shop/account.yaml')
    vim.cmd.doautocmd('FocusGained')
    function Beside()
      return table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(2), -2, -1, false))
    end
  ]])
  edit('shop/account.yaml')
  lua('vim.cmd("PulumiK8s render")')
  await('vim.fn.winnr("$") == 2 and Beside()', '  name: live-web')
  press('GAshop<Esc>')
  await('Beside()', '  name: live-webshop')
  lua('vim.cmd("only")')
end)

test('describes, hints and navigates in a chart', function()
  edit('chart/templates/worker.yaml')
  lua([[
    vim.lsp.inlay_hint.enable()
    function Hints()
      return vim.tbl_map(function(hint) return hint.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
    end
  ]])
  await('vim.list_contains(Hints(), "stable-tool")')
  press('G$4hK')
  assert(await('Floating()'):find('Which build to run'))
  press('4G0ft<C-]>')
  await('vim.fs.basename(vim.api.nvim_buf_get_name(0))', '_helpers.tpl')
  await('Client() ~= nil')
  press('0fVf.lgrr')
  await('#vim.fn.getqflist()', 3)
  lua('vim.cmd.cclose()')
end)

test('completes in a chart, and marks the value that breaks an object', function()
  edit('chart/templates/worker.yaml')
  complete('GA-{{ .Values.', 'release')
  press(' }}<Esc>')
  await_text('}}-{{ .Values.release }}\n')
  edit('chart/values.yaml')
  complete('Go0<C-d>  li', 'limits')
  await_text('  limits:\n')
  press('cpu: much<Esc><Cmd>lua vim.snippet.stop()<CR>')
  await('Findings()', { '5:10 invalid-quantity' })
end)

test('leaves a program outside a Pulumi project alone', function()
  lua('vim.cmd.edit(vim.fn.tempname() .. ".py")')
  assert(not lua('return require("pulumi-k8s-lsp").wants(0)'))
end)

test('is healthy, and says so when the program is missing', function()
  lua('vim.cmd.checkhealth("pulumi-k8s-lsp")')
  await_text('OK pulumi-k8s-lsp ')
  await_text('OK running in')
  lua('vim.lsp.config("pulumi-k8s-lsp", { cmd = { "no-such-program" } }); vim.cmd.checkhealth("pulumi-k8s-lsp")')
  await_text('"no-such-program" is not on PATH')
end)

vim.rpcnotify(nvim, 'nvim_command', 'qall!')
vim.fn.jobwait({ nvim }, 5000)
io.write('all passed\n')
