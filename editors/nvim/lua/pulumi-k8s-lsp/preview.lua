-- Shows the objects of a buffer's target beside it, and keeps them current.
local M = {}

local refresh_delay_ms = 200

---@param client vim.lsp.Client
---@param uri string
---@param target string
---@param done fun(rendered: {text: string, target: string, targets: string[]})
local function render(client, uri, target, done)
  local params = { command = client.name .. '.render', arguments = { { uri = uri, target = target } } }
  client:request('workspace/executeCommand', params, function(failure, rendered)
    if failure then
      vim.notify(('%s: %s'):format(client.name, failure.message), vim.log.levels.ERROR)
    else
      done(rendered)
    end
  end)
end

---@param buffer integer
---@param text string
local function fill(buffer, text)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text, '\n', { trimempty = true }))
    vim.bo[buffer].modifiable = false
  end
end

---@param client vim.lsp.Client
---@param uri string
---@param target string
local function open(client, uri, target)
  -- A scratch buffer has no name, so the server does not attach to it.
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].syntax = 'yaml'
  vim.api.nvim_open_win(buffer, false, { split = 'right' })

  local function refresh()
    render(client, uri, target, function(rendered)
      fill(buffer, rendered.text)
    end)
  end
  local changes = 0
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI', 'BufWritePost', 'FocusGained' }, {
    callback = function(event)
      if not vim.api.nvim_buf_is_valid(buffer) then
        return true
      elseif event.buf == buffer then
        return false
      end
      changes = changes + 1
      local change = changes
      vim.defer_fn(function()
        if change == changes then
          refresh()
        end
      end, refresh_delay_ms)
    end,
  })
  refresh()
end

---@param client vim.lsp.Client
---@param buffer integer
function M.show(client, buffer)
  local uri = vim.uri_from_bufnr(buffer)
  render(client, uri, '', function(first)
    if #first.targets <= 1 then
      return open(client, uri, first.target)
    end
    vim.ui.select(first.targets, { prompt = 'Target to render' }, function(target)
      if target then
        open(client, uri, target)
      end
    end)
  end)
end

return M
