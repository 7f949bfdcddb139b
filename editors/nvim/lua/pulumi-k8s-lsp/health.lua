-- :checkhealth pulumi-k8s-lsp
local name = require('pulumi-k8s-lsp').name

local function check_program(command)
  if type(command) ~= 'table' then
    return vim.health.info('cmd is a function, so the program is not checked')
  end
  local program = command[1]
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('"%s" is not on PATH, or cannot be run'):format(program), {
      'Install it with "go install ./cmd/pulumi-k8s-lsp" in its repository, and put the bin folder of Go on PATH.',
      ("Or name it: vim.lsp.config('%s', { cmd = { '/path/to/%s', 'serve' } })"):format(name, name),
    })
  end
  local run = vim.system({ program, 'version' }, { text = true }):wait(10000)
  if run.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(run.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('"%s version" ended with status %d: %s'):format(program, run.code, vim.trim(run.stderr or '')))
  end
end

local function check()
  vim.health.start(name)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_program(vim.lsp.config[name].cmd)
  -- Early releases of 0.11 cannot say what is enabled.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled(name) then
    vim.health.warn('the server is not enabled', ("Add to init.lua: vim.lsp.enable('%s')"):format(name))
  end
  local clients = vim.lsp.get_clients({ name = name })
  for _, client in ipairs(clients) do
    vim.health.ok(('running in %s; buffers: %d'):format(client.root_dir or 'no folder', vim.tbl_count(client.attached_buffers)))
  end
  if #clients == 0 then
    vim.health.info('not running: it starts with a YAML or Helm file, or a program beneath a Pulumi.yaml')
  end
end

return { check = check }
