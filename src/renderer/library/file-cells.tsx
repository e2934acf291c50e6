import { Ellipsis } from 'lucide-react'
import { memo, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { parseName, shortNames } from '@shared/format/names'
import { Button } from '../ui/button'
import { LinkButton } from '../ui/link-button'
import { Menu } from '../ui/menu'
import { isPickable, STATE_LOOKS } from './file-states'
import { formatOf, titleOf } from './files/arrange'
import type { FileCommands } from './files/file-commands'
import styles from './files/file-table.module.css'
import type { Picking } from './files/picking'

interface FileCellsProps {
  file: LibraryFile
  /** Only one row's controls are stops for Tab. The arrow keys reach the others. */
  isActive: boolean
  picking: Picking
  commands: FileCommands
}

/** Memoised, since the list draws its rows again at every step of a scroll. */
export const FileCells = memo(function FileCells({ file, isActive, picking, commands }: FileCellsProps): ReactElement {
  const { name, state, reason, authors, published, pageCount, citationKey } = file
  const { icon: Icon, words } = STATE_LOOKS[state]
  const title = titleOf(file)
  const tabIndex = isActive ? 0 : -1
  const aside = [title !== name && name, citationKey && `@${citationKey}`].filter(Boolean).join(' · ')
  return (
    <>
      <td data-column="pick">
        <input
          type="checkbox"
          tabIndex={tabIndex}
          aria-label={`Pick ${name}`}
          checked={picking.has(file)}
          disabled={!isPickable(file)}
          onChange={({ nativeEvent }) =>
            picking.toggle(file, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
          }
        />
      </td>
      <td data-column="file">
        <button
          type="button"
          className={styles.open}
          tabIndex={tabIndex}
          aria-disabled={state !== 'read' && state !== 'locked'}
          onClick={() => commands.open(file)}
        >
          <bdi title={title}>{title}</bdi>
          {aside !== '' && <small title={aside}>{aside}</small>}
        </button>
        {reason !== null && (
          <p className={styles.reason}>
            {reason}{' '}
            {state === 'locked' && (
              <LinkButton tabIndex={-1} onClick={() => commands.open(file)}>
                Unlock…
              </LinkButton>
            )}
            {file.hidden.some(({ isIncluded }) => !isIncluded) && (
              <LinkButton tabIndex={-1} onClick={() => commands.chooseHidden(file)}>
                Include…
              </LinkButton>
            )}
          </p>
        )}
      </td>
      <td data-column="authors" title={authors.join('; ')}>
        {shortNames(authors.map(parseName))}
      </td>
      <td data-column="year">{published?.slice(0, 4)}</td>
      <td data-column="format">{formatOf(file)}</td>
      <td data-column="pages">{pageCount > 0 && pageCount.toLocaleString('en-US')}</td>
      <td data-column="state">
        <span className={styles.state} data-state={state}>
          <Icon />
          {words}
        </span>
      </td>
      <td data-column="menu">
        <Menu groups={commands.menuOf(file)} align="end">
          <Button variant="quiet" icon={Ellipsis} tabIndex={tabIndex} aria-label={`Actions for ${name}`} />
        </Menu>
      </td>
    </>
  )
})
