-- Decides where the server attaches, and adds :PulumiK8s. All checking is the server's.
local M = {}

M.name = 'pulumi-k8s-lsp'

local timeout_ms = 5000
local pulumi_project = { 'Pulumi.yaml', 'Pulumi.yml', 'Pulumi.json' }
local telling_text = { json = '"apiVersion"', terraform = '"helm_release"' }

--- Whether a buffer could hold Kubernetes objects.
---@param buffer integer
function M.wants(buffer)
  local filetype = vim.bo[buffer].filetype
  if vim.api.nvim_buf_get_name(buffer) == '' then
    -- Neovim finds a diagnostic's buffer by its name.
    return false
  elseif filetype == 'smarty' or filetype == 'mustache' then
    -- Without a Helm plugin, a chart's helpers have one of these types.
    return vim.fs.root(buffer, 'Chart.yaml') ~= nil
  elseif telling_text[filetype] then
    return vim.api.nvim_buf_call(buffer, function()
      return vim.fn.search(telling_text[filetype], 'cnw', 0, 50) > 0
    end)
  end
  return filetype == 'helm' or vim.startswith(filetype, 'yaml') or vim.fs.root(buffer, pulumi_project) ~= nil
end

--- The folder to index for a buffer: as for lint, its repository, else the working directory.
--- A file that has neither nor a project is checked alone.
---@param buffer integer
---@return string?
function M.root(buffer)
  local repository = vim.fs.root(buffer, '.git')
  if repository then
    return repository
  end
  local here, file = vim.fs.normalize(vim.fn.getcwd()), vim.api.nvim_buf_get_name(buffer)
  local too_wide = vim.fs.relpath(here, vim.fs.normalize('~')) ~= nil
  if not too_wide and vim.fs.relpath(here, file) then
    return here
  end
  return vim.fs.root(buffer, vim.list_extend({ 'Chart.yaml', 'kustomization.yaml' }, pulumi_project))
end

--- Calls attach once a buffer could hold Kubernetes objects, which may be only after an edit.
---@param buffer integer
---@param attach fun(root: string?)
function M.attach_when_wanted(buffer, attach)
  local group = vim.api.nvim_create_augroup(('%s-%d'):format(M.name, buffer), {})
  local function try()
    local wanted = M.wants(buffer)
    if wanted then
      vim.api.nvim_del_augroup_by_id(group)
      attach(M.root(buffer))
    end
    return wanted
  end
  if not try() then
    vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave', 'BufWritePost' }, { group = group, buffer = buffer, callback = try })
  end
end

--- The subcommands of :PulumiK8s.
---@type table<string, fun(client: vim.lsp.Client, buffer: integer)>
local commands = {}

local function ask(client, buffer, method, params)
  local answer, failure = client:request_sync(method, params, timeout_ms, buffer)
  if not answer or answer.err then
    vim.notify(('%s: %s'):format(M.name, answer and answer.err.message or failure), vim.log.levels.ERROR)
    return nil
  end
  return answer.result
end

--- Runs one of the server's commands on a buffer, and returns its result.
function M.execute(client, buffer, command)
  local arguments = { { uri = vim.uri_from_bufnr(buffer) } }
  return ask(client, buffer, 'workspace/executeCommand', { command = M.name .. '.' .. command, arguments = arguments })
end

function commands.status(client, buffer)
  local status = M.execute(client, buffer, 'status')
  if status then
    local origin = (status.kubernetesVersionFrom or '') ~= '' and ', set by .pulumi-k8s-lsp.yaml' or ''
    local text = ('Kubernetes %s%s; objects in this file: %d'):format(status.kubernetesVersion, origin, status.objects)
    vim.notify(#status.unchecked == 0 and text or text .. '; no schema for ' .. table.concat(status.unchecked, ', '))
  end
end

--- Runs a command that talks to a cluster, without making the user wait for it.
local function ask_cluster(client, buffer, command)
  local params = { command = M.name .. '.' .. command, arguments = { { uri = vim.uri_from_bufnr(buffer) } } }
  client:request('workspace/executeCommand', params, function(failure, outcome)
    local level = outcome and outcome.complete and vim.log.levels.INFO or vim.log.levels.ERROR
    vim.notify(('%s: %s'):format(M.name, (failure or outcome).message), level)
  end, buffer)
end

function commands.cluster(client, buffer)
  ask_cluster(client, buffer, 'checkCluster')
end

function commands.pull(client, buffer)
  ask_cluster(client, buffer, 'pullSchemas')
end

function commands.render(client, buffer)
  require('pulumi-k8s-lsp.preview').show(client, buffer)
end

function commands.fix(client, buffer)
  local start = { line = 0, character = 0 }
  local actions = ask(client, buffer, 'textDocument/codeAction', {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    range = { start = start, ['end'] = start },
    context = { diagnostics = {}, only = { 'source.fixAll' } },
  })
  for _, action in ipairs(actions or {}) do
    vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
  end
end

--- Applies every safe fix to the current buffer. It returns when that is done, so it suits BufWritePre.
function M.fix_all()
  local buffer = vim.api.nvim_get_current_buf()
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name, bufnr = buffer })) do
    commands.fix(client, buffer)
  end
end

local function run(call)
  local buffer = vim.api.nvim_get_current_buf()
  local client = vim.lsp.get_clients({ name = M.name, bufnr = buffer })[1]
  if not commands[call.args] then
    vim.notify(('PulumiK8s has no subcommand "%s"'):format(call.args), vim.log.levels.ERROR)
  elseif not client then
    vim.notify(M.name .. ' is not attached to this buffer', vim.log.levels.WARN)
  else
    commands[call.args](client, buffer)
  end
end

local function subcommands(typed)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, vim.tbl_keys(commands))
  table.sort(names)
  return names
end

local function announce_folders()
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name })) do
    local changes = vim.tbl_map(function(folder)
      return { uri = folder.uri, type = vim.lsp.protocol.FileChangeType.Changed }
    end, client.workspace_folders or {})
    client:notify('workspace/didChangeWatchedFiles', { changes = changes })
  end
end

function M.on_init()
  vim.api.nvim_create_user_command('PulumiK8s', run, { nargs = 1, complete = subcommands, desc = 'Ask ' .. M.name })
  -- On Linux, Neovim watches no files. These are the moments when another program may have changed some.
  vim.api.nvim_create_autocmd({ 'FocusGained', 'ShellCmdPost', 'TermLeave' }, {
    group = vim.api.nvim_create_augroup(M.name, {}),
    callback = announce_folders,
  })
end

return M
